#version 450
// Wraps the grid over the boulder, and raises the ridges.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/surface.glsl>
#include "boulder.glsl"
#include "params.glsl"
#include "water.glsl"

layout(location = 0) in vec3 position;
layout(location = 3) out vec2 place;
// How the bare boulder changes with `place`. The fragment shader adds the ridges' slopes.
layout(location = 4) out vec3 along_x;
layout(location = 5) out vec3 along_y;
layout(location = 6) out vec3 sun;

const float STEP = 0.002;

void main() {
    place = 0.5 + 0.5 * position.xz;
    vec3 point = boulder(place);
    along_x = (boulder(place + vec2(STEP, 0.0)) - point) / STEP;
    along_y = (boulder(place + vec2(0.0, STEP)) - point) / STEP;
    vec3 normal = normalize(cross(along_y, along_x));
    float height = textureLod(relief, place, 0.0).x;
    emit_surface(point + normal * ridge_height * height, normal);

    // A ridge shades the groove behind it, which is too fine for the shadow map.
    vec2 sunward = normalize(vec2(dot(along_x, SUN), dot(along_y, SUN)) + 1e-6);
    float rise = textureLod(relief, place + 0.008 * sunward, 0.0).x - height;
    float clear = smoothstep(-0.2, 0.35, dot(normal, SUN) - 30.0 * ridge_height * max(rise, 0.0));
    sun = clear * sunlight(point + 0.04 * normal);
}
