#version 450
// White marble. Its veins are healed cracks: each generation runs between those of the one before,
// and ends where it meets them, so they branch.
#include <vkmarble/material.glsl>
#include <vkmarble/warp.glsl>

uniform vec3 stone_color;  // @color @default(0.935, 0.935, 0.93)
uniform vec3 vein_color;   // @color @default(0.3, 0.32, 0.35)
uniform float scale;       // Higher makes a finer pattern. @range(0.3, 4) @default(1)
uniform float veins;       // How dark they are. @range(0, 3) @default(1)
uniform float clouds;      // The grey beside them. @range(0, 3) @default(1)
uniform float polish;      // @range(0, 1) @default(0.9)
uniform int seed;          // Another block from the quarry. @range(0, 50) @default(1)

// The rock was squeezed along this, so its cracks tend to lie across it.
const vec3 SQUEEZE = vec3(0.8, 0.36, -0.48);

Material material(Point point) {
    uint family = hash(uint(seed));
    vec3 p = scale * point.position + 16.0 * unit_vec3(family);
    float footprint = scale * point.footprint;

    vec3 flattened = p + 0.9 * dot(p, SQUEEZE) * SQUEEZE;
    vec4 broad = fbm_vec4(0.42 * flattened, 2, 0.55, 0.0);
    vec4 ragged = fbm_vec4(1.9 * flattened + 0.4 * broad.xyz, 3, 0.52, 3.0 * footprint);
    vec4 grain = fbm_vec4(19.0 * p, 3, 0.8, 19.0 * footprint);

    // Both are depths of grey: they add up, and the stone never gets darker than `vein_color`.
    float vein = 0.0, cloud = 0.0;
    float spacing = 1.1, width = 0.012, askew = 0.3, reach = 1.0;
    for (int generation = 0; generation < 6; ++generation) {
        vec3 across = normalize(SQUEEZE + askew * unit_direction3(family));
        float along = (dot(p, across) + 0.17 * dot(broad, unit_direction4(family))) / spacing;
        int lane = int(round(along));
        uint crack = hash(family + uint(lane));
        vec3 luck = unit_vec3(crack);
        vec4 own = unit_direction4(hash(crack));
        float offset = (along - float(lane) + 0.4 * (luck.x - 0.5)) * spacing
                     + 0.05 * sqrt(spacing) * dot(ragged, own) + 0.0035 * dot(grain, own);

        // A vein swells, thins and breaks off.
        float swell = 1.1 * dot(broad, own.yzwx) + 0.45 * dot(ragged, own.zwxy) + luck.y * (0.5 + spacing);
        float shown = reach * smoothstep(-0.3, 0.9, swell) * (1.0 - smoothstep(0.3, 0.5, abs(along - float(lane))));
        float thickness = width * exp2(0.9 * swell - 1.0 + 1.3 * dot(ragged, own.wxyz) + 0.8 * grain.w);
        float distance = abs(offset);
        vein += shown * (0.2 + luck.z) * filtered_line(offset, thickness, footprint + 1.2 * thickness);
        // Grey has seeped out, and farther on one side.
        float seep = width * (offset * own.x > 0.0 ? 9.0 : 3.0) * exp2(1.5 * dot(ragged, own.wxyz));
        cloud += shown * sqrt(spacing) * exp(-distance / seep);

        reach *= mix(smoothstep(0.0, 0.06 * spacing + footprint, distance), 1.0, 0.8 * shown * step(distance, 1.0));
        family = hash(family ^ hash(uint(lane + int(offset > 0.0))));
        spacing *= 0.65;
        width *= 0.68;
        askew += 0.17;
    }
    cloud = (0.42 * cloud + 0.13 * smoothstep(-0.3, 1.0, broad.w + 0.8 * ragged.w)) * exp2(0.6 * grain.w + 0.6 * ragged.w);

    Material stone = default_material();
    stone.base_color = mix(vein_color, stone_color, exp(-1.2 * veins * vein - clouds * cloud));
    stone.roughness = mix(0.6, 0.04, polish) + 0.05 * min(vein, 1.0);
    stone.translucency = 0.6;
    return stone;
}
