#version 450
// A map of all that field.comp needs and that is the same for a whole column of voxels:
// the height of the land, its slope, the depth of the piled snow, and the chance of a boulder.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/fractal.glsl>
#include "cover.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba32f) writeonly uniform image2D ground;
layout(binding = 2) uniform sampler2D land;

// How the land lies on two circles round a point.
struct Lie {
    float hollow;  // How far the point is below their mean height.
    float slope;   // In degrees. It goes by squares, so it has no dip on a crest or in a bed.
    float fall;    // The same, but only where the land falls away: less in a hollow, more on a rib.
};

Lie lie_around(vec2 place, float height) {
    const int POINTS = 24;
    vec3 sum = vec3(0.0);
    for (int index = 0; index < POINTS; ++index) {
        float angle = radians(360.0) * float(index) / float(POINTS);
        float radius = (index % 2 == 0 ? 2.5 : 5.5) * VOXEL;
        float rise = map_at(land, place + radius * vec2(cos(angle), sin(angle)), NEAR).r - height;
        // The factors make both slopes right for a plane.
        sum += vec3(rise, vec2(2.0 * rise, 4.0 * min(rise, 0.0)) * rise / (radius * radius));
    }
    vec3 mean = sum / float(POINTS);
    return Lie(mean.x, degrees(atan(sqrt(mean.y))), degrees(atan(sqrt(mean.z))));
}

float piled_snow(vec2 place, float height, Lie lie) {
    float holds = smoothstep(2.0, 22.0, snow_limit(height, 0.0) - 0.5 * (lie.slope + lie.fall));
    // None lies at the walls, where it would stand above the ranges as a step.
    holds *= fade_out(0.9, 1.0, outward(place));
    float dunes = ridged(vec3(WIND * place, seed), 3, 2.0, 0.4, 2.0);
    // The wind fills the hollows and strips the ribs.
    float drift = clamp(lie.hollow, -2.0 * snow_depth, 2.0 * snow_depth);
    return holds * max(snow_depth * (0.6 + 0.8 * dunes) + drift, 0.0);
}

// Boulders come to rest in groups, on the gentle slopes at the mountains' feet.
float boulder_chance(vec2 place, float slope) {
    float group = smoothstep(-0.3, 0.6, simplex(vec3(place * 3.0, seed)));
    return boulders * group * smoothstep(3.0, 10.0, slope) * fade_out(26.0, 36.0, slope);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(ground);
    vec2 place = texel_place(texel, size, NEAR);
    float height = map_at(land, place, NEAR).r;
    Lie lie = lie_around(place, height);
    float pile = piled_snow(place, height, lie), chance = boulder_chance(place, lie.slope);
    // Frost takes the tips off the sharpest crests, and they count as no cliff, or crags would
    // turn them into needles.
    float tip = max(-lie.hollow - 1.7 * VOXEL, 0.0);
    float slope = lie.slope * mix(1.0, 0.84, climb(tip, 0.0, VOXEL));
    imageStore(ground, texel, vec4(height - 0.6 * tip, slope, pile, chance));
}
