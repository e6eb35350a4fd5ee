#version 450
// The mesh from near by, with a grain that is finer than any other view can show.
#include "../exported.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 0) out vec4 color;

// How much finer than the usual grain.
const float FINER = 32.0;

void main() {
    float pixel = length(fwidth(model_position));
    Patch point = patch_at(model_position, normalize(cross(dFdy(model_position), dFdx(model_position))), pixel);
    // It is stretched along the ground as seen from a low eye, and still does not sparkle.
    vec4 grain = grain_at(FINER * model_position, 3, 0.4 * FINER * pixel);
    point.grain += 0.6 * grain;
    Coat coat = coat_of(point);
    coat.bumps = max(coat.bumps, 0.16);
    color = vec4(shade(point, coat), 1.0);
}
