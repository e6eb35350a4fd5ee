#version 450
// A map of the sun's shadows and the sky's light on the field.
#extension GL_GOOGLE_include_directive : require
#include "shadows.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) writeonly uniform image2D light;
layout(binding = 2) uniform sampler2D tops;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(light);
    imageStore(light, texel, bake_light(tops, texel_place(texel, size, NEAR), NEAR));
}
