#version 450
// Polished granite: interlocking crystals of feldspar and quartz, with flakes of black mica.
#include <vkmarble/material.glsl>
#include <vkmarble/voronoi.glsl>
#include <vkmarble/warp.glsl>

uniform vec3 feldspar_color;  // @color @default(0.76, 0.61, 0.55)
uniform float scale;          // Higher makes smaller crystals. @range(0.3, 4) @default(1)
uniform float feldspar;       // Its share of the stone. @range(0, 1) @default(0.45)
uniform float mica;           // @range(0, 1) @default(0.33)
uniform float polish;         // @range(0, 1) @default(0.9)

const vec3 PALE = vec3(0.56, 0.53, 0.49), QUARTZ = vec3(0.2, 0.19, 0.185), MICA = vec3(0.012, 0.013, 0.014);

Material material(Point point) {
    vec3 p = 23.0 * scale * point.position;
    float footprint = 23.0 * scale * point.footprint;

    vec4 drift = noise_vec4(0.23 * p);
    vec4 ragged = fbm_vec4(1.3 * p, 3, 0.6, 1.3 * footprint);
    Voronoi crystal = voronoi(p + 0.5 * drift.xyz + 0.13 * ragged.xyz);
    Voronoi chip = voronoi(2.7 * p + 0.33 * ragged.yzx);
    vec3 luck = unit_vec3(hash(crystal.id)), chip_luck = unit_vec3(hash(chip.id));

    // Feldspar grew first, in large crystals. The rest fills the gaps between them, in small ones.
    vec3 pink = feldspar_color * mix(0.75, 1.15, luck.y) * (1.0 + 0.22 * ragged.w + 0.16 * (chip_luck.z - 0.5));
    vec3 filling = luck.z + 0.5 * chip_luck.y < 0.72 ? QUARTZ * (0.45 + 1.2 * chip_luck.z) : PALE * (0.75 + 0.35 * chip_luck.z);
    float is_large = step(luck.x, feldspar) * filtered_step(0.0, crystal.edge + 0.08 * drift.w, 0.03 + footprint);
    vec3 color = mix(filling * (1.0 + 0.25 * ragged.w), pink, is_large);
    float is_mica = step(chip_luck.x, mica * mix(0.9 + 1.1 * drift.w, 0.06, is_large));
    color = mix(color, MICA, is_mica);

    vec3 mean = mix(mix(0.5 * (QUARTZ + PALE), MICA, 0.9 * mica), 0.93 * feldspar_color, 0.9 * feldspar);
    float kept = detail_kept(0.6 * footprint);

    Material stone = default_material();
    stone.base_color = mix(mean, color, kept);
    // Mica is soft, and takes no polish.
    stone.roughness = mix(0.7, 0.0, polish) + 0.07 * is_mica * kept;
    stone.height = 0.002 * (1.0 - polish) * (1.0 - polish) * ragged.w / scale;
    return stone;
}
