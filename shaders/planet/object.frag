#version 450
#include <vkmarble/material.glsl>
#include "objects.glsl"

layout(location = 3) in vec3 light;
layout(location = 4) in vec3 albedo;
layout(location = 5) in vec3 trunk;
layout(location = 0) out vec4 color;

Material material(Point point) {
    Material object = default_material();
    object.base_color = trunk.y < 1.0 && dot(trunk.xz, trunk.xz) < 1.0 ? BARK : albedo;
    object.roughness = 1.0;
    return object;
}

void main() {
    Point point;
    color = vec4(light * material(point).base_color, 1.0);
}
