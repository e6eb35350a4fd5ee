// From a point of the ground to its colour: fine relief, materials, snow, light and haze.
#include <vkmarble/color.glsl>
#include "atmosphere.glsl"
#include "camera.glsl"
#include "cover.glsl"
#include "grain.glsl"
#include "materials.glsl"

struct Patch {
    vec3 position;
    vec3 normal;
    vec3 tilt;  // What rills add to the normal.
    float rib;  // From -1 in a gully to 1 on a rib.
    float noise;  // For the edge of the snow, from -1 to 1.
    vec4 grain;
    int material;
    float sun, sky;  // How much of each it sees.
};

// Summer green turns to straw as the grass climbs.
vec3 wither(vec3 green, float height) {
    vec3 straw = luminance(green) * vec3(1.3, 1.1, 0.68);
    return mix(green, straw, smoothstep(0.05, 0.55, grass_hardship(height)));
}

vec3 illuminate(vec3 albedo, vec3 normal, Patch point, float cover) {
    vec3 sun = sun_direction(), view = normalize(eye_in_model() - point.position);
    float facing = max(dot(normal, sun), 0.0);
    float sheen = 0.25 * cover * facing * pow(max(dot(normal, normalize(sun + view)), 1e-6), 24.0);
    vec3 from_sky = daylight() * mix(ZENITH, HORIZON, 0.25) * (0.65 + 0.35 * normal.y) * point.sky;
    // What hides the sky is sunlit ground, which is bright where it is snowy.
    float ground_albedo = mix(0.05, 0.14, climb(point.position.y, snow_line, freeze_height));
    vec3 from_ground = sun_color() * sqrt(max(sun.y, 0.0)) * ground_albedo * (0.6 - 0.4 * normal.y);
    return albedo * (from_sky + from_ground) + (albedo * facing + sheen) * sun_color() * point.sun;
}

// The normal with the fine relief, of which a material shows the share `bumps`.
vec3 bumped(Patch point, float bumps) {
    vec3 tilt = mix(0.3, 1.1, bumps) * point.tilt + bumps * point.grain.xyz;
    return normalize(point.normal + roughness * tilt);
}

vec3 color_of(Look look, float tone) {
    return mix(look.dark, look.light, tone);
}

// What a point is like before any light falls on it.
struct Coat {
    vec3 albedo;
    float bumps;  // How much of the fine relief shows.
    float cover;  // Of snow.
    float grass;  // How much of it is alive.
    vec3 label;
};

Coat coat_of(Patch point) {
    float height = point.position.y;
    float tone = clamp(0.5 + 0.5 * point.grain.w + 0.2 * point.noise + 0.25 * point.rib, 0.0, 1.0);
    Substance material = material_of(point.material);
    vec3 bare = color_of(material.bare, tone);
    float bumps = material.bare.bumps, barren = 0.0;
    if (material.is_alive) {
        float limit = grass_limit(height) * (1.0 + 0.15 * point.noise);
        barren = fade_out(0.0, 5.0, limit - slope_of(bumped(point, 0.35)));
        bare = mix(wither(bare, height), color_of(MATERIALS[ROCK].bare, tone), barren);
        bumps = mix(bumps, MATERIALS[ROCK].bare.bumps, barren);
    }

    // Snow feels part of the fine relief, so it picks out the ledges. It lasts longer in gullies.
    float slope = slope_of(bumped(point, 0.3 * bumps));
    float luck = clamp(0.7 * point.noise - 1.3 * point.rib, -1.0, 1.0);
    float cover = snow_cover(height, slope, luck, material.grip);
    return Coat(mix(bare, color_of(material.snowy, tone), cover), mix(bumps, material.snowy.bumps, cover), cover,
                float(material.is_alive) * (1.0 - barren) * (1.0 - cover), barren > 0.5 ? MATERIALS[ROCK].label : material.label);
}

vec3 shade(Patch point, Coat coat) {
    if (show == COVER) return srgb_to_linear(vec3(coat.cover));
    if (show == MATERIAL) return coat.label;
    vec3 light = illuminate(coat.albedo, bumped(point, coat.bumps), point, coat.cover);
    return develop(through_haze(light, point.position, eye_in_model()));
}

vec3 shade(Patch point) {
    return shade(point, coat_of(point));
}
