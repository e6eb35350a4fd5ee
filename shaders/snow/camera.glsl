// The camera always looks at the origin, so to look elsewhere the land is moved.
#include <vkmarble/frame.glsl>
#include "params.glsl"

// The point that is moved to the origin. It slides over to `focus` as the camera closes in.
vec3 pivot() {
    return focus * smoothstep(1.3, 0.6, length(frame.eye));
}

// The camera's position in model space.
vec3 eye_in_model() {
    return frame.eye * mat3(frame.model) + pivot();
}
