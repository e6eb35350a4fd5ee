// The water's material, which both views of the level export.
#include <vkmarble/color.glsl>
#include <vkmarble/material.glsl>
#include "biomes.glsl"
#include "level.glsl"

layout(location = 3) in vec2 cell;
layout(location = 4) in vec2 depth;

layout(binding = 2) uniform sampler2D terrain;
layout(binding = 3) uniform sampler2D albedo;
layout(binding = 4) uniform sampler2D sunlight;

// How much of the light water mirrors, by Christophe Schlick's form of Fresnel's law.
float fresnel(float facing) {
    return 0.02 + 0.98 * pow(1.0 - clamp(facing, 0.0, 1.0), 5.0);
}

Material material(Point point) {
    Material water = default_material();
    // Seen through the block's side, it darkens with depth.
    vec3 side = mix(hex_color(0x08244a), hex_color(0x1c7090), 8.0 / (8.0 + depth.y));
    water.base_color = depth.y > 0.0 ? side : filtered(albedo, cell).rgb;
    water.roughness = nearest(terrain, cell).w == ICE ? 0.85 : 0.12;
    water.alpha = smoothstep(0.0, 0.1, depth.x) * mix(0.6, 1.0, smoothstep(0.0, 1.5, depth.x));
    return water;
}
