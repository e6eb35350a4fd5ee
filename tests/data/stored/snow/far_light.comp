#version 450
// A map of the sun's shadows and the sky's light on the ranges.
#extension GL_GOOGLE_include_directive : require
#include "shadows.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) writeonly uniform image2D far_light;
layout(binding = 2) uniform sampler2D far_land;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(far_light);
    imageStore(far_light, texel, bake_light(far_land, texel_place(texel, size, FAR), FAR));
}
