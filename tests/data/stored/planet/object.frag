#version 450
#include <vkmarble/color.glsl>

layout(location = 3) in vec3 light;
layout(location = 4) in vec3 albedo;
layout(location = 5) in vec3 trunk;
layout(location = 0) out vec4 color;

void main() {
    bool is_bark = trunk.y < 1.0 && dot(trunk.xz, trunk.xz) < 1.0;
    color = vec4(light * (is_bark ? hex_color(0x6b563f) : albedo), 1.0);
}
