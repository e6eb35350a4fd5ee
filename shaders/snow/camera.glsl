// Where this frame's camera is.
#include <vkmarble/frame.glsl>
#include "pivot.glsl"

vec3 pivot() {
    return pivot_for(frame.eye);
}

// The camera's position in model space.
vec3 eye_in_model() {
    return frame.eye * mat3(frame.model) + pivot();
}
