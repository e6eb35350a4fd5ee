// The camera always looks at the origin, so to look elsewhere the land is moved.
#include "params.glsl"
#include "space.glsl"

// Nearer than this, the camera starts to slide over to `focus`.
const float FOCUS_DISTANCE = 1.2;

// The point that is moved to the origin, for a camera at `eye`.
vec3 pivot_for(vec3 eye) {
    return focus * fade_out(0.5 * FOCUS_DISTANCE, FOCUS_DISTANCE, length(eye));
}
