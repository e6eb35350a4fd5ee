#version 450
// The ground that the camera stays above: the field and the ranges around it.
#extension GL_GOOGLE_include_directive : require
#include "space.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, r32f) writeonly uniform image2D eye_floor;
layout(binding = 2) uniform sampler2D tops;
layout(binding = 3) uniform sampler2D far_land;

// The side of a square of [mesh.plain], once ranges.vert has stretched it.
const float SQUARE = 2.0 * FAR / 156.0;

float height_at(vec2 place) {
    float height = outward(place) < NEAR + 2.0 * VOXEL ? map_at(tops, place, NEAR).r : VALLEY_FLOOR;
    if (outward(place) < NEAR - SQUARE) return height;
    for (int corner = 0; corner < 4; ++corner) {
        vec2 vertex = (floor(place / SQUARE) + vec2(corner % 2, corner / 2)) * SQUARE;
        height = max(height, map_at(far_land, vertex, FAR).r);
    }
    return height;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(eye_floor, texel, vec4(height_at(texel_place(texel, imageSize(eye_floor), FAR))));
}
