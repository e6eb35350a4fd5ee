// The land's material, which both views of the level export.
#include <vkmarble/color.glsl>
#include <vkmarble/material.glsl>
#include "level.glsl"

layout(location = 3) in vec2 cell;
layout(location = 4) in vec2 cut;

layout(binding = 2) uniform sampler2D terrain;
layout(binding = 3) uniform sampler2D albedo;
layout(binding = 4) uniform sampler2D sunlight;

// The cut through the ground at the block's sides. `layers` is from 0 in dark earth to 1 in light.
vec3 wall(vec3 topsoil, float layers) {
    vec3 earth = mix(hex_color(0x3a2e27), hex_color(0x63503e), layers);
    return mix(0.5 * topsoil, earth, clamp(0.5 * cut.x - 0.3, 0.0, 1.0));
}

Material material(Point point) {
    Material land = default_material();
    land.base_color = filtered(albedo, cell).rgb;
    // A wall is only a few texels tall, so strata would alias into upright streaks.
    if (cut.x > 0.0) land.base_color = wall(land.base_color, 0.5);
    land.roughness = 1.0;
    // The relief that is too fine for the mesh's normals.
    float around = 0.0;
    for (int corner = 0; corner < 4; ++corner) around += 0.25 * filtered(terrain, cell + vec2(corner % 2, corner / 2) * 2.0 - 1.0).x;
    land.height = cut.x > 0.0 ? 0.0 : (filtered(terrain, cell).x - around) * cells_per_height() * (2.0 / CELLS);
    return land;
}
