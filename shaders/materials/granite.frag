#version 450
// Polished granite: interlocking crystals of feldspar and quartz, with flakes of black mica.
#include <vkmarble/material.glsl>
#include <vkmarble/voronoi.glsl>
#include <vkmarble/warp.glsl>

uniform vec3 feldspar_color;  // @color @default(0.72, 0.56, 0.49)
uniform float scale;          // Higher makes smaller crystals. @range(0.3, 4) @default(1)
uniform float feldspar;       // Its share of the stone. @range(0, 1) @default(0.45)
uniform float mica;           // Its share of the rest. @range(0, 1) @default(0.3)
uniform float polish;         // @range(0, 1) @default(0.95)

const vec3 PALE = vec3(0.58, 0.54, 0.48), QUARTZ = vec3(0.17, 0.155, 0.145), MICA = vec3(0.016, 0.017, 0.016);

Material material(Point point) {
    vec3 p = 23.0 * scale * point.position;
    float footprint = 23.0 * scale * point.footprint;

    vec4 drift = noise_vec4(0.23 * p);
    vec4 ragged = fbm_vec4(1.2 * p, 2, 0.55, 1.2 * footprint);
    vec4 grain = fbm_vec4(5.0 * p, 2, 0.8, 5.0 * footprint);
    Voronoi crystal = voronoi(p + 0.4 * drift.xyz + 0.11 * ragged.xyz + 0.035 * grain.xyz);
    Voronoi chip = voronoi(2.9 * p + 0.25 * ragged.yzx + 0.13 * grain.zxy);
    vec3 luck = unit_vec3(hash(crystal.id)), chip_luck = unit_vec3(hash(chip.id));

    // Feldspar grew first, in large crystals that are cloudy, and paler at their rims.
    vec3 large = feldspar_color * exp2(0.7 * (luck.y - 0.5) + 0.25 * ragged.x + 0.25 * grain.w);
    large = mix(large, PALE, 0.45 * luck.z * smoothstep(0.1, 0.7, crystal.distance + 0.4 * grain.x) + 0.2 * chip_luck.z);
    // Small ones fill the gaps. Quartz is clear, so it shows the dark of what lies deeper.
    vec3 quartz = QUARTZ * exp2(1.6 * (chip_luck.z - 0.5) + 1.1 * ragged.w + 0.6 * grain.w);
    vec3 pale = PALE * exp2(0.3 * grain.w - 0.6 * chip_luck.z * chip.distance);
    vec3 small = mix(quartz, pale, smoothstep(0.65, 0.95, luck.z + 0.5 * chip_luck.y + 0.2 * ragged.z));
    float is_large = step(luck.x, feldspar) * filtered_step(0.0, crystal.edge + 0.08 * drift.w, 0.05 + footprint);

    // Mica gathers in clots between the feldspar, and as dust everywhere.
    float is_mica = step(chip_luck.x, mica * mix(1.0 + 1.2 * drift.w, 0.08, is_large));
    is_mica *= filtered_step(chip.distance, 0.75 + 0.3 * grain.y, 0.15 + 3.0 * footprint);
    is_mica = max(is_mica, smoothstep(0.6, 1.0, grain.z + mica - 0.3 - 0.3 * is_large));
    vec3 color = mix(mix(small, large, is_large), MICA * exp2(1.5 * grain.x + luck.y), is_mica);

    vec3 mean = mix(mix(0.5 * (QUARTZ + PALE), MICA, 0.9 * mica), mix(feldspar_color, PALE, 0.2), 0.85 * feldspar);
    float kept = detail_kept(0.8 * footprint);

    Material stone = default_material();
    stone.base_color = mix(mean, color, kept);
    // Mica is soft, and takes less of a polish.
    stone.roughness = mix(0.7, 0.03, polish) + 0.06 * is_mica * kept;
    stone.height = 0.003 * (1.0 - polish) * (1.0 - polish) * (ragged.w + 0.2 * grain.w) / scale;
    return stone;
}
