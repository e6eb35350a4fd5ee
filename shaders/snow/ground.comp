#version 450
// A map of all that field.comp needs and that is the same for a whole column of voxels:
// the height of the land, its slope, and the depth of the snow that has piled up on it.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/fractal.glsl>
#include "cover.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba32f) writeonly uniform image2D ground;
layout(binding = 2) uniform sampler2D land;

// The mean height on a circle round a place.
float height_around(vec2 place, float radius) {
    float sum = 0.0;
    for (int index = 0; index < 8; ++index) {
        float angle = radians(45.0) * float(index);
        sum += map_at(land, place + radius * vec2(cos(angle), sin(angle)), NEAR).r;
    }
    return sum / 8.0;
}

// Waves and dunes, from 0 to 1. Their crests lie across the wind, so the noise is squeezed along it.
float dunes(vec2 place) {
    const vec2 WIND = vec2(0.8, 0.6);
    vec2 blown = vec2(dot(place, WIND) * 11.0, dot(place, vec2(-WIND.y, WIND.x)) * 5.0);
    return ridged(vec3(blown, float(seed)), 3, 2.0, 0.4, 2.0);
}

float piled_snow(vec2 place, float height, float slope) {
    float holds = smoothstep(0.0, 22.0, snow_limit(height, 0.0) - slope);
    float hollow = (height_around(place, 4.0 * VOXEL) - height) / VOXEL;
    // The wind strips the ribs and fills the hollows.
    float shelter = smoothstep(-1.6, 1.6, hollow);
    return snow_depth * holds * shelter * (1.2 + 1.2 * dunes(place));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(ground);
    if (any(greaterThanEqual(texel, size))) return;
    vec2 place = texel_place(texel, size, NEAR);
    float height = map_at(land, place, NEAR).r;
    // Drifts and crags are several voxels wide, so they go by the slope of as wide a patch.
    float slope = degrees(atan(length(map_gradient(land, 0, place, NEAR, 2.5 * VOXEL))));
    imageStore(ground, texel, vec4(height, slope, piled_snow(place, height, slope), 0.0));
}
