#version 450
// The mean of 4 x 4 pixels of `lit`. A sample at the corner between four pixels blends them all.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/frame.glsl>

layout(binding = 1) uniform sampler2D lit;
layout(location = 0) out vec4 color;

vec4 beside(float x, float y) {
    // Here frame.resolution is the size of `small`.
    return texture(lit, (gl_FragCoord.xy + vec2(x, y)) / frame.resolution);
}

void main() {
    color = 0.25 * (beside(-0.25, -0.25) + beside(0.25, -0.25) + beside(-0.25, 0.25) + beside(0.25, 0.25));
}
