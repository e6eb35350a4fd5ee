#version 450
// The ground that the camera stays above, in the view that has no ranges.
#extension GL_GOOGLE_include_directive : require
#include "eye_floor.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, r32f) writeonly uniform image2D block_floor;

float height_at(vec2 place) {
    return field_height(place);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(block_floor, texel, vec4(lowest_eye(texel_place(texel, imageSize(block_floor), FAR))));
}
