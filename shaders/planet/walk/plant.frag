#version 450
#include <vkmarble/hash.glsl>
#include <vkmarble/material.glsl>

layout(location = 3) in vec3 light;
layout(location = 4) in vec3 albedo;
layout(location = 5) in vec3 mark;
layout(location = 6) in vec4 haze;
layout(location = 7) in vec3 own;
layout(location = 8) flat in vec2 leaves;
layout(location = 0) out vec4 color;

#include "grain.glsl"

Material material(Point point) {
    Material plant = default_material();
    plant.base_color = albedo;
    plant.roughness = 1.0;
    return plant;
}

void main() {
    bool is_leaf = mark.b < 0.5 && mark.r + mark.g > 0.5;
    // A spray is cut into a lattice of leaves, until they are too small to see.
    vec2 lattice = leaves.x * mark.rg;
    float blur = leaves.y;
    vec3 luck = unit_vec3(hash(ivec2(lattice)));
    vec2 offset = fract(lattice) - 0.5 - 0.25 * (luck.xy - 0.5);
    float along = dot(offset, normalize(luck.yz - 0.49)), outline = 3.2 * dot(offset, offset) - 2.3 * along * along;
    // Bark is furrowed along its length.
    vec3 place = own * vec3(0.6, mark.b < 0.5 ? 0.08 : 0.6, 0.6);
    float rough = grain_at(place.xy + 0.3 * place.z).z + grain_at(place.zy - 0.3 * place.x).z;
    // No leaf is cut by the spray's edge.
    vec2 corner = floor(lattice);
    if (is_leaf && (outline > mix(0.27, 1.5, blur) || corner.x + corner.y < leaves.x - 1.0)) discard;

    float tone = is_leaf ? mix(0.75 + 0.6 * luck.x, 0.95, blur) : 0.7 + 0.35 * rough;
    color = vec4(albedo * tone * light * haze.a + haze.rgb, 1.0);
}
