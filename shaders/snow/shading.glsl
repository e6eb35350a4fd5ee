// From a point of the ground to its colour: fine relief, materials, snow, light and haze.
#include <vkmarble/color.glsl>
#include "atmosphere.glsl"
#include "camera.glsl"
#include "cover.glsl"
#include "grain.glsl"
#include "materials.glsl"

const int SHADED = 0, COVER = 1, MATERIAL = 2, CELLS = 3;

struct Point {
    vec3 position;
    vec3 normal;
    vec3 tilt;  // What rills add to the normal.
    float rib;  // From -1 in a gully to 1 on a rib.
    Grain grain;
    int material;
    float sun, sky;  // How much of each it sees.
};

// Summer green turns to straw as the grass climbs.
vec3 wither(vec3 green, float height) {
    vec3 straw = luminance(green) * vec3(1.5, 1.22, 0.66);
    return mix(green, straw, smoothstep(0.05, 0.55, grass_hardship(height)));
}

vec3 illuminate(vec3 albedo, vec3 normal, Point point, float cover) {
    vec3 sun = sun_direction(), view = normalize(eye_in_model() - point.position);
    float facing = max(dot(normal, sun), 0.0);
    float sheen = 0.25 * cover * facing * pow(max(dot(normal, normalize(sun + view)), 1e-6), 24.0);
    vec3 from_sky = daylight() * mix(ZENITH, HORIZON, 0.25) * (0.65 + 0.35 * normal.y) * point.sky;
    // What hides the sky is sunlit ground, which is bright where it is snowy.
    float ground_albedo = mix(0.05, 0.14, climb(point.position.y, snow_line, freeze_height));
    vec3 from_ground = sun_color() * sqrt(sun.y) * ground_albedo * (0.6 - 0.4 * normal.y);
    return albedo * (from_sky + from_ground) + (albedo * facing + sheen) * sun_color() * point.sun;
}

vec3 shade(Point point) {
    float height = point.position.y, noise = point.grain.noise;
    vec3 tilt = roughness * (point.tilt + point.grain.tilt);
    float tone = clamp(0.5 + 0.5 * point.grain.tone + 0.12 * point.rib, 0.0, 1.0);
    // Snow and grass feel part of the fine relief, so they pick out its ledges.
    float slope = slope_of(normalize(point.normal + roughness * (0.6 * point.tilt + 0.3 * point.grain.tilt)));

    Material material = material_of(point.material);
    vec3 bare = mix(material.bare.dark, material.bare.light, tone);
    float barren = 0.0;
    if (material.is_alive) {
        Look rock = MATERIALS[ROCK].bare;
        barren = smoothstep(5.0, 0.0, grass_limit(height) * (1.0 + 0.15 * noise) - slope);
        bare = mix(wither(bare, height), mix(rock.dark, rock.light, tone), barren);
        material.bare.bumps = mix(material.bare.bumps, rock.bumps, barren);
    }
    // Snow lasts longer in the gullies.
    float cover = snow_cover(height, slope, clamp(0.8 * noise - 0.8 * point.rib, -1.0, 1.0), material.grip);
    if (show == COVER) return srgb_to_linear(vec3(cover));
    if (show == MATERIAL) return barren > 0.5 ? MATERIALS[ROCK].label : material.label;

    vec3 albedo = mix(bare, mix(material.snowy.dark, material.snowy.light, tone), cover);
    vec3 normal = normalize(point.normal + tilt * mix(material.bare.bumps, material.snowy.bumps, cover));
    vec3 light = illuminate(albedo, normal, point, cover);
    return tone_map(0.48 * exposure * through_haze(light, point.position, eye_in_model()));
}
