#version 450
// A map of thin, high cloud: noise drawn out by the wind, and bent by more noise.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/fractal.glsl>
#include "space.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, r16f) writeonly uniform image2D cirrus;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(cirrus);
    vec2 place = texel_place(texel, size, 1.0);
    vec4 bank = simplex_with_gradient(vec3(place * 2.2, 4.0));
    vec2 blown = mat2(2.2, -5.0, 1.4, 7.0) * (place + 0.012 * bank.xy);
    float wisps = fbm(vec3(blown, 0.0), 5, 2.1, 0.62);
    imageStore(cirrus, texel, vec4(0.42 * smoothstep(0.0, 0.8, wisps + 0.3 * bank.w)));
}
