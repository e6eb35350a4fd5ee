#version 450
// The level's surface, and the cut through it at its sides. A software driver runs this many
// times for each pixel of so fine a mesh, which is why ground.comp does the real work.
#include <vkmarble/color.glsl>
#include "level.glsl"

layout(location = 3) in vec3 surface;
layout(location = 4) in vec3 cut;
layout(location = 0) out vec4 color;

layout(binding = 3) uniform sampler2D ground;

vec3 wall(vec3 topsoil, float under_ground, float under_sea) {
    float layers = abs(fract(0.05 * under_ground + 0.02 * under_sea) - 0.5) + abs(fract(0.113 * under_ground) - 0.5);
    vec3 earth = mix(hex_color(0x3a2e27), hex_color(0x63503e), layers);
    earth = mix(0.5 * topsoil, earth, clamp(0.5 * under_ground - 0.3, 0.0, 1.0));
    vec3 sea = mix(hex_color(0x08244a), hex_color(0x1c7090), 8.0 / (8.0 + max(under_sea, 0.0)));
    return under_ground < 0.0 ? sea : earth;
}

void main() {
    vec3 root = filtered(ground, surface.xy).rgb;
    vec3 light = root * root + surface.z * root.g * vec3(1.2, 1.5, 1.8);
    color = vec4(cut.x > 0.0 ? wall(light, cut.y, cut.z) : light, 1.0);
}
