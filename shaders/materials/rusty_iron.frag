#version 450
// Forged iron left in the rain. Rust starts as a stain, then pits the metal, and ends as a crust.
#include <vkmarble/material.glsl>
#include <vkmarble/ramp.glsl>
#include <vkmarble/voronoi.glsl>
#include <vkmarble/warp.glsl>

uniform vec3 iron_color;  // @color @default(0.62, 0.61, 0.6)
uniform vec3 rust_color;  // @color @default(0.53, 0.31, 0.19)
uniform float scale;      // Higher makes smaller patches. @range(0.3, 4) @default(1)
uniform float rust;       // How far it has spread. @range(0, 1) @default(0.52)
uniform float relief;     // @range(0, 3) @default(1)

Material material(Point point) {
    vec3 p = scale * point.position + 3.0;
    float footprint = scale * point.footprint;

    vec4 patches = fbm_vec4(1.1 * p, 4, 0.6, 1.1 * footprint);
    vec4 grit = fbm_vec4(17.0 * p, 4, 0.75, 17.0 * footprint);
    Voronoi flake = voronoi(22.0 * p + 0.3 * grit.xyz);
    vec3 luck = mix(vec3(0.5), unit_vec3(hash(flake.id)), detail_kept(15.0 * footprint));

    // Below 0 the metal is still bare.
    float age = 0.85 * patches.w + 0.25 * grit.w + 3.0 * (rust - 0.5);
    float pit = smoothstep(0.0, 0.25, luck.x * luck.x * clamp(0.75 + 0.6 * age, 0.0, 0.7) - flake.distance + 0.1);
    float rusted = max(smoothstep(-0.2, 0.15, age), pit);
    float stain = smoothstep(-0.8, 0.0, age + 0.2 * grit.x);
    float crust = smoothstep(0.38, 0.5, age + 0.3 * (luck.y - 0.5));

    float shade = 0.55 + 0.27 * patches.x + 0.17 * grit.x - 0.3 * crust * (0.4 + luck.z) - 0.2 * pit;
    vec3 oxide = rust_color * color_ramp(shade, vec3(0.13, 0.24, 0.55), vec3(0.38, 0.45, 0.7), vec3(0.85), vec3(1.5, 1.9, 1.5));
    oxide *= exp2(0.45 * grit.w + 0.5 * crust * luck.x);
    vec3 metal = iron_color * (0.75 + 0.25 * patches.y + 0.14 * grit.w) * mix(vec3(1.0), vec3(0.55, 0.38, 0.26), stain);

    Material iron = default_material();
    iron.base_color = min(mix(metal, oxide, rusted), 1.0);
    iron.metallic = 1.0 - rusted;
    iron.roughness = mix(0.4 + 0.08 * patches.z + 0.05 * grit.z + 0.2 * stain, 0.9, rusted);
    iron.height = relief / scale * (0.0016 * patches.y + mix(0.00015, 0.0017, rusted) * grit.z + 0.003 * crust - 0.0015 * pit);
    iron.occlusion = 1.0 - 0.3 * pit;
    return iron;
}
