// Where this frame's camera is.
#include <vkmarble/frame.glsl>

// The camera's position in model space.
vec3 eye_in_model() {
    return frame.eye * mat3(frame.model);
}
