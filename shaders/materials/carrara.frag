#version 450
// White marble. Its veins are healed cracks. Each generation runs between those of the one before
// and ends where it meets them, so they branch.
#include <vkmarble/material.glsl>
#include <vkmarble/warp.glsl>

uniform vec3 stone_color;  // @color @default(0.94, 0.938, 0.935)
uniform vec3 vein_color;   // @color @default(0.27, 0.29, 0.32)
uniform float scale;       // Higher makes a finer pattern. @range(0.3, 4) @default(1)
uniform float veins;       // How strong they are. @range(0, 3) @default(1)
uniform float clouds;      // The grey beside them. @range(0, 3) @default(1)
uniform float polish;      // @range(0, 1) @default(0.95)
uniform int seed;          // Another block from the quarry. @range(0, 50) @default(2)

// The rock was squeezed along this, so its cracks tend to lie across it.
const vec3 SQUEEZE = vec3(0.46, 0.36, -0.81);

Material material(Point point) {
    uint family = hash(uint(seed));
    vec3 p = scale * point.position + 16.0 * unit_vec3(family);
    float footprint = scale * point.footprint;

    // All the noise there is. Each crack takes its own blend of these, so no two run alike.
    vec3 flattened = p + 0.9 * dot(p, SQUEEZE) * SQUEEZE;
    vec4 broad = fbm_vec4(0.42 * flattened, 2, 0.55, 0.0);
    vec4 ragged = fbm_vec4(1.9 * flattened + 0.4 * broad.xyz, 3, 0.52, 3.0 * footprint);
    vec4 grain = fbm_vec4(17.0 * p, 4, 0.75, 17.0 * footprint);

    float vein = 0.0, cloud = 0.0, reach = 1.0;
    float spacing = 1.1, width = 0.012, askew = 0.3;
    for (int generation = 0; generation < 6; ++generation) {
        // A family is a stack of bent sheets, and each has a lane to wander in.
        vec4 lean = unit_direction4(family);
        float along = (dot(p, normalize(SQUEEZE + askew * lean.zxy)) + 0.17 * dot(broad, lean)) / spacing;
        float lane = round(along);
        uint crack = hash(family + uint(int(lane)));
        vec3 luck = unit_vec3(crack);
        vec4 own = unit_direction4(crack * 0x9e3779b9u);
        float offset = (along - lane + 0.4 * (luck.x - 0.5)) * spacing
                     + 0.05 * sqrt(spacing) * dot(ragged, own) + 0.003 * dot(grain, own);

        // A vein swells, thins and breaks off. Grey has seeped out of it, farther on one side.
        float swell = 1.1 * dot(broad, own.yzwx) + 0.45 * dot(ragged, own.zwxy) + luck.y * (0.5 + spacing);
        float shown = reach * smoothstep(-0.3, 0.9, swell) * smoothstep(-0.5, -0.3, -abs(along - lane));
        float girth = width * exp2(1.4 * dot(ragged, own.wxyz));
        float thickness = girth * exp2(0.9 * swell - 1.0 + 0.7 * grain.w);
        vein += shown * (0.25 + luck.z) * filtered_line(offset, thickness, footprint + 1.3 * thickness);
        cloud += shown * sqrt(spacing) * exp(-abs(offset) / (girth * (offset * own.x > 0.0 ? 9.0 : 3.0)));

        // The next family differs on the two sides. It fades out near a gap, which would show that.
        reach *= mix(smoothstep(0.0, 0.06 * spacing + footprint, abs(offset)), 1.0, 0.8 * shown);
        family = hash(family ^ uint(int(lane) + int(offset > 0.0)) * 0x85ebca6bu);
        spacing *= 0.65;
        width *= 0.68;
        askew += 0.2;
    }
    cloud = 0.38 * cloud + 0.11 * smoothstep(-0.3, 1.0, broad.w + 0.8 * ragged.w) + 0.012;
    cloud *= exp2(0.55 * grain.w + 0.6 * ragged.w);

    Material stone = default_material();
    stone.base_color = mix(vein_color, stone_color, exp(-1.2 * veins * vein - clouds * cloud));
    stone.roughness = mix(0.65, 0.03, polish) + 0.06 * min(vein + cloud, 1.0);
    // The grey is softer, and wears away first.
    stone.height = (0.00015 * ragged.w - 0.00012 * cloud + 0.0003 * (1.0 - polish) * grain.w) / scale;
    stone.translucency = 0.5;
    return stone;
}
