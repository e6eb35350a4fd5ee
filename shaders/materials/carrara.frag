#version 450
// White marble with grey veins.
#include <vkmarble/fractal.glsl>
#include <vkmarble/material.glsl>

Material material(Point point) {
    Material stone = default_material();
    stone.base_color = vec3(mix(0.3, 0.85, smoothstep(0.0, 0.1, abs(fbm(point.position, 5)))));
    stone.roughness = 0.1;
    return stone;
}
