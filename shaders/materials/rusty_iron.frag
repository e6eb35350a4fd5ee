#version 450
// Forged iron left in the rain. Rust starts as a stain, then pits the metal, and ends as a crust.
#include <vkmarble/material.glsl>
#include <vkmarble/ramp.glsl>
#include <vkmarble/voronoi.glsl>
#include <vkmarble/warp.glsl>

uniform vec3 iron_color;  // @color @default(0.56, 0.56, 0.57)
uniform vec3 rust_color;  // @color @default(0.55, 0.28, 0.13)
uniform float scale;      // Higher makes smaller patches. @range(0.3, 4) @default(1)
uniform float rust;       // How far it has spread. @range(0, 1) @default(0.55)
uniform float relief;     // @range(0, 3) @default(1)

Material material(Point point) {
    vec3 p = scale * point.position + 3.0;
    float footprint = scale * point.footprint;

    vec4 patches = fbm_vec4(1.1 * p, 4, 0.6, 1.1 * footprint);
    vec4 grit = fbm_vec4(17.0 * p, 4, 0.75, 17.0 * footprint);
    Voronoi flake = voronoi(22.0 * p + 0.3 * grit.xyz);
    vec3 luck = mix(vec3(0.5), unit_vec3(hash(flake.id)), detail_kept(15.0 * footprint));

    // Below 0 the metal is still bare.
    float age = patches.w + 0.22 * grit.w + 3.0 * (rust - 0.5);
    float pit = smoothstep(0.0, 0.25, luck.x * luck.x * clamp(0.75 + 0.6 * age, 0.0, 0.7) - flake.distance + 0.1);
    float rusted = max(smoothstep(-0.1, 0.12, age), pit);
    float stain = smoothstep(-0.6, 0.1, age);
    float crust = smoothstep(0.38, 0.5, age + 0.3 * (luck.y - 0.5));

    float shade = 0.55 + 0.3 * patches.x + 0.2 * grit.x - 0.3 * crust * (0.4 + luck.z) - 0.2 * pit;
    vec3 oxide = rust_color * color_ramp(shade, vec3(0.1, 0.22, 0.7), vec3(0.33, 0.42, 0.8), vec3(0.85), vec3(1.5, 1.9, 1.5));
    vec3 metal = iron_color * (0.75 + 0.25 * patches.y + 0.1 * grit.y) * mix(vec3(1.0), vec3(0.5, 0.36, 0.27), stain);

    Material iron = default_material();
    iron.base_color = mix(metal, oxide, rusted);
    iron.metallic = 1.0 - rusted;
    iron.roughness = mix(0.36 + 0.08 * patches.z + 0.05 * grit.z + 0.2 * stain, 0.9, rusted);
    iron.height = relief / scale * (0.0007 * patches.y + mix(0.00012, 0.0011, rusted) * grit.z + 0.002 * crust - 0.0015 * pit);
    iron.occlusion = 1.0 - 0.3 * pit;
    return iron;
}
