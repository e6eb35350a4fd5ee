#include <vkmarble/material.glsl>
uniform float gain; // @range(0, 40) @default(20)
Material material(Point point) {
    Material stone = default_material();
    float wave = sin(gain * point.position.x);
    stone.base_color = vec3(0.5 + 0.4 * wave) * point.color.rgb;
    stone.height = 0.01 * point.uv.y;
    return stone;
}
