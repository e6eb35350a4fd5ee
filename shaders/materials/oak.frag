#version 450
// Oiled oak, cut from a log that lies along X. Each year starts with a band of open pores.
#include <vkmarble/material.glsl>
#include <vkmarble/warp.glsl>

uniform vec3 wood_color;   // @color @default(0.82, 0.67, 0.51)
uniform vec3 grain_color;  // @color @default(0.43, 0.3, 0.2)
uniform float scale;       // Higher makes a finer grain. @range(0.3, 4) @default(1)
uniform vec2 pith;         // Where the log's middle is, in Y and Z. @range(-3, 3) @default(-0.75, 0.2)
uniform float varnish;     // @range(0, 1) @default(0)

Material material(Point point) {
    vec3 p = scale * (point.position - vec3(0.0, pith));
    float footprint = scale * point.footprint;

    // No tree is straight, and no saw follows it. That draws the arches on a flat cut.
    vec4 bend = fbm_vec4(p * vec3(0.3, 0.9, 0.9), 3, 0.35, 0.0);
    p.yz += 0.05 * bend.xy + vec2(0.075, 0.02) * p.x;
    float radius = length(p.yz);
    vec4 fibre = fbm_vec4(p * vec3(1.1, 33.0, 33.0), 3, 0.85, 28.0 * footprint);

    // Some years are fat, and some are lean.
    vec4 weather = noise_vec4(vec3(5.0 * radius, 0.3, 0.7));
    float years = 21.0 * radius + 0.8 * weather.w + 0.09 * fibre.w;
    float blur = 21.0 * footprint, season = fract(years);
    float spring = filtered_stripes(years - 0.14, 0.28, 0.2 + blur);
    float autumn = mix(0.5, season * smoothstep(0.0, 0.07 + blur, 1.0 - season), detail_kept(blur));

    // Pores are tubes along the log. Rays are ribbons that stand out from its middle.
    float tubes = simplex(p * vec3(7.5, 260.0, 260.0)) + mix(-0.7, 0.15, spring) + 0.15 * fibre.x;
    float pores = mix(0.44 * spring, smoothstep(-0.3, 0.4, tubes), detail_kept(105.0 * footprint));
    vec2 around = p.yz / max(radius, 1e-4);
    float rays = smoothstep(0.55, 0.8, simplex(vec3(7.0 * p.x, around * (95.0 + 5.0 * radius))));
    rays *= detail_kept(50.0 * footprint / max(radius, 1e-4));

    float dark = 0.1 + 0.3 * autumn + 0.12 * spring + 0.13 * fibre.w + 0.2 * weather.x + 0.2 * bend.w + 0.2 * rays;
    Material wood = default_material();
    // Stain absorbs, so it deepens the colour as it darkens it.
    wood.base_color = wood_color * pow(max(grain_color, 1e-4) / max(wood_color, 1e-4), vec3(max(dark + 0.75 * pores, 0.0)));
    wood.roughness = 0.38 + 0.25 * pores + 0.05 * fibre.y;
    wood.height = (0.00012 * fibre.z - 0.0004 * pores) / scale;
    wood.clear_coat = varnish;
    return wood;
}
