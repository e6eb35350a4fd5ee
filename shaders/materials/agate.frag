#version 450
// Polished agate. It lined the walls of hollows in the rock, layer on layer, and quartz filled the rest.
#include <vkmarble/material.glsl>
#include <vkmarble/ramp.glsl>
#include <vkmarble/voronoi.glsl>
#include <vkmarble/warp.glsl>

uniform vec3 deep_color;   // @color @default(0.33, 0.13, 0.08)
uniform vec3 band_color;   // @color @default(0.72, 0.45, 0.29)
uniform vec3 milky_color;  // @color @default(0.62, 0.64, 0.68)
uniform float scale;       // Higher makes smaller hollows. @range(0.3, 4) @default(1)
uniform float quartz;      // How much of a hollow it fills. @range(0, 1) @default(0.25)
uniform int seed;          // Another stone. @range(0, 50) @default(5)

// Three random numbers about 0 that hold for a layer, and change at its border.
vec3 layer(float depth, float softness, float footprint) {
    int border = int(round(depth));
    vec3 before = unit_vec3(hash(ivec2(border, seed))), after = unit_vec3(hash(ivec2(border + 1, seed)));
    float past = filtered_step(0.0, depth - float(border), min(softness + footprint, 1.0));
    // The stone is clear, so each layer shows through the next and fades into it.
    float fading = past - 0.5 - (depth - float(border));
    return (mix(before, after, past) - 0.5 + 0.5 * fading) * detail_kept(0.5 * footprint);
}

// The iron that stains the first layers runs out toward the middle. Some layers are white opal.
vec3 layer_color(float depth, vec3 tone) {
    float pale = 0.15 + 1.15 * sqrt(depth) + 0.55 * tone.x;
    vec3 color = color_ramp(pale, 0.3 * deep_color, deep_color, band_color, 0.3 * milky_color, 0.9 * milky_color);
    return mix(color, vec3(0.72, 0.69, 0.64), 0.85 * smoothstep(0.0, 0.65, tone.y + 0.5 * depth - 0.03));
}

Material material(Point point) {
    vec3 p = 0.7 * scale * point.position + 16.0 * unit_vec3(hash(uint(seed)));
    float footprint = scale * point.footprint;

    vec4 bend = fbm_vec4(1.1 * p, 3, 0.3, 0.0);
    vec4 grain = fbm_vec4(40.0 * p, 2, 0.7, 40.0 * footprint);
    Voronoi hollow = voronoi(p + 0.1 * bend.xyz, 0.75);
    // The layers grew as round bumps, which meet in sharp creases.
    float bump = voronoi(6.0 * p).distance;
    float depth = hollow.edge + 0.04 * bump * bump * smoothstep(0.0, 0.05, hollow.edge);

    vec3 tone = vec3(0.0);
    float frequency = 30.0, strength = 1.0, softness = 0.8, unseen = 0.0;
    for (int octave = 0; octave < 4; ++octave) {
        tone += strength * layer(depth * frequency + 0.4 * tone.z, softness, footprint * frequency);
        unseen += 0.055 * strength * strength * (1.0 - detail_kept(0.5 * footprint * frequency));
        frequency *= 2.9;
        strength *= 0.75;
        softness = 0.25;
    }

    // Layers too thin to see still make some of the stone paler, and some darker.
    vec3 spread = vec3(sqrt(unseen), sqrt(unseen), 0.0), stain = vec3(0.36 * bend.w, 0.0, 0.0);
    vec3 color = 0.5 * (layer_color(depth, tone + stain + spread) + layer_color(depth, tone + stain - spread));
    color *= exp2(0.08 * grain.w + 0.45 * bend.x) * mix(0.4, 1.0, smoothstep(0.0, 0.006 + footprint, depth + 0.002 * grain.x));

    Voronoi crystal = voronoi(34.0 * p + 0.08 * grain.xyz);
    vec3 facet = (unit_vec3(hash(crystal.id)) - 0.5) * detail_kept(20.0 * footprint);
    float core = depth - 0.4 * (1.0 - quartz);
    vec3 ice = vec3(0.55, 0.53, 0.55) * exp2(0.8 * facet.x + 0.3 * grain.w - 0.9 * exp(-25.0 * max(core, 0.0)));

    Material stone = default_material();
    stone.base_color = mix(min(color, 0.9), ice, filtered_step(0.01 * facet.y, core, footprint + 0.002));
    stone.roughness = 0.06;
    stone.translucency = 0.6;
    return stone;
}
