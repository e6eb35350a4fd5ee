// From a point of the ground to its colour: fine relief, materials, snow, light and haze.
#include <vkmarble/color.glsl>
#include "atmosphere.glsl"
#include "camera.glsl"
#include "cover.glsl"
#include "materials.glsl"

layout(binding = 8) uniform sampler3D facets;
layout(binding = 9) uniform sampler3D patches;

const int SHADED = 0, COVER = 1, MATERIAL = 2, CELLS = 3;

struct Point {
    vec3 position;
    vec3 normal;
    vec3 tilt;  // What rills add to the normal.
    float rib;  // From -1 in a gully to 1 on a rib.
    float shares[MATERIAL_COUNT];
    float sun, sky;  // How much of each it sees.
};

// Oblique axes, so that no face of a noise's lattice lies level.
const mat3 ASKEW = mat3(0.80, 0.36, -0.48, -0.60, 0.48, -0.64, 0.0, 0.80, 0.60);

// Perlin noise, from about -1 to 1.
float patch_noise(vec3 position, float frequency) {
    return 5.0 * (textureLod(patches, ASKEW * position * frequency, 0.0).r - 0.5);
}

// A tilt and a tone. The stone fades out before its facets get smaller than a pixel and sparkle.
vec4 stone(vec3 position, float frequency, float pixel) {
    vec4 facet = 2.0 * textureLod(facets, ASKEW * position * frequency, 0.0) - 1.0;
    return facet * smoothstep(0.12, 0.03, pixel * frequency);
}

// Summer green turns to straw as the grass climbs.
vec3 wither(vec3 green, float height) {
    vec3 straw = luminance(green) * vec3(1.2, 1.0, 0.68);
    return mix(green, straw, smoothstep(0.05, 0.7, grass_hardship(height)));
}

vec3 illuminate(vec3 albedo, vec3 normal, Point point, float cover) {
    vec3 sun = sun_direction(), view = normalize(eye_in_model() - point.position);
    float facing = max(dot(normal, sun), 0.0);
    float sheen = 0.25 * cover * facing * pow(max(dot(normal, normalize(sun + view)), 1e-6), 24.0);
    vec3 from_sky = daylight() * mix(ZENITH, HORIZON, 0.3) * (0.65 + 0.35 * normal.y) * point.sky;
    // What hides the sky is sunlit ground, which is bright where it is snowy.
    float ground_albedo = mix(0.05, 0.14, climb(point.position.y, snow_line, freeze_height));
    vec3 from_ground = sun_color() * sqrt(sun.y) * ground_albedo * (0.6 - 0.4 * normal.y);
    return albedo * (from_sky + from_ground) + (albedo * facing + sheen) * sun_color() * point.sun;
}

vec3 shade(Point point) {
    vec3 position = point.position;
    float height = position.y, pixel = length(fwidth(position));
    float noise = clamp(patch_noise(position, 0.55), -1.0, 1.0);
    vec4 coarse = stone(position * vec3(1.0, 0.6, 1.0) + 0.004 * noise, 5.0, pixel);
    vec4 fine = stone(position.zyx + 0.002 * coarse.xyz, 17.0, pixel);
    vec3 tilt = roughness * (point.tilt + 0.7 * coarse.xyz + 0.55 * fine.xyz);
    float tone = clamp(0.5 + 0.2 * noise + 0.35 * coarse.w + 0.35 * fine.w + 0.12 * point.rib, 0.0, 1.0);
    // Snow and grass feel part of the fine relief, so they pick out its ledges.
    float slope = slope_of(normalize(point.normal + 0.5 * tilt));

    float barren = smoothstep(5.0, 0.0, grass_limit(height) * (1.0 + 0.15 * noise) - slope);
    for (int index = 0; index < MATERIAL_COUNT; ++index) {
        float lost = MATERIALS[index].is_alive ? barren * point.shares[index] : 0.0;
        point.shares[index] -= lost;
        point.shares[ROCK] += lost;
    }

    float grip = 0.0;
    for (int index = 0; index < MATERIAL_COUNT; ++index) grip += point.shares[index] * MATERIALS[index].grip;
    // Snow lasts longer in the gullies.
    float cover = snow_cover(height, slope, clamp(noise - 0.5 * point.rib, -1.0, 1.0), grip);

    vec3 albedo = vec3(0.0), label = vec3(0.0);
    float bumps = 0.0;
    for (int index = 0; index < MATERIAL_COUNT; ++index) {
        Material material = MATERIALS[index];
        vec3 bare = mix(material.bare.dark, material.bare.light, tone);
        vec3 snowy = mix(material.snowy.dark, material.snowy.light, tone);
        albedo += point.shares[index] * mix(material.is_alive ? wither(bare, height) : bare, snowy, cover);
        bumps += point.shares[index] * mix(material.bare.bumps, material.snowy.bumps, cover);
        label += point.shares[index] * material.label;
    }
    if (show == COVER) return srgb_to_linear(vec3(cover));
    if (show == MATERIAL) return label;

    vec3 light = illuminate(albedo, normalize(point.normal + bumps * tilt), point, cover);
    return tone_map(0.75 * exposure * through_haze(light, position, eye_in_model()));
}
