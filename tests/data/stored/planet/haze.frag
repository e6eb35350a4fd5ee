#version 450
// The level's backdrop: a soft pool of light, on which the block stands out.
#include <vkmarble/color.glsl>

layout(location = 1) in vec3 eye_position;
layout(location = 0) out vec4 color;

void main() {
    vec2 offset = (eye_position.xy - vec2(-0.15, 0.2)) * vec2(1.1, 2.4);
    color = vec4(mix(hex_color(0x263a5c), hex_color(0xcfe2f0), 1.0 / (1.0 + 1.6 * dot(offset, offset))), 1.0);
}
