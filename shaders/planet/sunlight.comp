#version 450
// The level's sun never moves, so a frame has only to look its light up: how much sun reaches the
// ground and the treetops, how much sky the ground sees, and how brightly the sun lights its slope.
#include "texels.glsl"

layout(binding = 1, rgba8) uniform writeonly image2D sunlight;
layout(binding = 2) uniform sampler2D terrain;
layout(binding = 3) uniform sampler2D skyline;
layout(binding = 4) uniform sampler2D water;

// Walks toward the sun, in longer and longer steps. Gives the light on the ground and on treetops.
vec2 sun_at(vec2 here, float altitude) {
    vec2 light = vec2(1.0);
    for (int far = 0; far < 160; far += far < 16 ? 1 : far / 3) {
        float clearance = altitude + far * SUN_CLIMB - nearest(skyline, here - vec2(far, 0.0)).x;
        // A shadow's edge is softer the farther it falls.
        light = min(light, 1.0 + (clearance + vec2(0.0, 9.0)) / (1.2 + 0.06 * far));
    }
    return max(light, 0.0);
}

// A hollow sees less of the sky, and so does the ground among trees.
float sky_at(vec2 here, float altitude) {
    float hidden = 0.0;
    for (int turn = 0; turn < 8; ++turn) {
        vec2 away = (2.0 + turn) * vec2(cos(2.4 * turn), sin(2.4 * turn));
        hidden += clamp((nearest(skyline, here + away).x - altitude) / (2.0 + turn), -0.3, 1.0);
    }
    return clamp(0.95 - 0.16 * hidden, 0.4, 1.0);
}

void main() {
    vec2 here = cell_corner(imageSize(sunlight)) * CELLS;
    float ground = nearest(terrain, here).x, top = max(ground, nearest(water, here).x);
    float altitude = (top - sea_level) * cells_per_height();
    vec2 sun = sun_at(here, altitude);
    float facing = max(dot(normal_of(terrain, here, CELLS / max(textureSize(terrain, 0).x - 1, 1)), LEVEL_SUN), 0.0);
    // Much of water's colour is light from its depths, so shadows on it are faint.
    float direct = top > ground ? mix(0.4, 0.9, sun.x) * LEVEL_SUN.y : sun.x * facing;
    imageStore(sunlight, texel(), vec4(sun, sky_at(here, altitude), direct));
}
