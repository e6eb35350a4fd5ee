// The camera always looks at the origin, so to look elsewhere the land is moved.
#include <vkmarble/frame.glsl>
#include "params.glsl"
#include "space.glsl"

// The point that is moved to the origin. It slides over to `focus` as the camera closes in.
vec3 pivot() {
    return focus * fade_out(0.6, 1.2, length(frame.eye));
}

// The camera's position in model space.
vec3 eye_in_model() {
    return frame.eye * mat3(frame.model) + pivot();
}
