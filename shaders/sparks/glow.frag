#version 450
// Bloom: a lens spreads some light a little way, and some a long way. So this is the mean of
// several blurs, each twice as wide as the last. The mip levels of `small` do most of the work.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/frame.glsl>

layout(binding = 1) uniform sampler2D small;
layout(location = 0) out vec4 color;

const int BLURS = 4;
const int SAMPLES = 6;
const float TURN = 6.2831853;

void main() {
    vec2 place = gl_FragCoord.xy / frame.resolution;
    vec2 size = vec2(textureSize(small, 0));
    color = vec4(0.0);
    for (int blur = 0; blur < BLURS; blur++) {
        // In texels, as a part of the height, so that the glow looks the same at any size.
        float reach = 0.01 * size.y * exp2(float(blur));
        // A ring of samples hides the level's square texels.
        for (int i = 0; i < SAMPLES; i++) {
            float angle = TURN * (i + 0.5 * blur) / SAMPLES;
            color += textureLod(small, place + reach * vec2(cos(angle), sin(angle)) / size, log2(reach));
        }
    }
    color /= BLURS * SAMPLES;
}
