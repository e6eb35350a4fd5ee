#version 450
// The level's ground and water, fully lit: its sun never moves, so a frame has only to look this
// up. Alpha is how much sun reaches the treetops.
#include "bake.glsl"
#include "level.glsl"

layout(binding = 1, rgba8) uniform writeonly image2D ground;
layout(binding = 2) uniform sampler2D terrain;
layout(binding = 3) uniform sampler2D skyline;

// In cells above the sea, to the west, east, north and south.
vec4 altitudes_around(vec2 here, float reach) {
    vec4 heights = vec4(nearest(terrain, here - vec2(reach, 0.0)).x, nearest(terrain, here + vec2(reach, 0.0)).x,
                        nearest(terrain, here - vec2(0.0, reach)).x, nearest(terrain, here + vec2(0.0, reach)).x);
    return (heights - sea_level) * cells_per_height();
}

// Walks toward the sun, in longer and longer steps. Gives the light on the ground and on treetops.
vec2 sunlight(vec2 here, float altitude) {
    vec2 light = vec2(1.0);
    for (int far = 0; far < 160; far += far < 16 ? 1 : far / 3) {
        float clearance = altitude + far * SUN_CLIMB - nearest(skyline, here - vec2(far, 0.0)).x;
        // A shadow's edge is softer the farther it falls.
        light = min(light, 1.0 + (clearance + vec2(0.0, 9.0)) / (1.2 + 0.06 * far));
    }
    return max(light, 0.0);
}

vec3 land(Biome biome, vec2 here, float altitude, vec2 slope, float mottle, float sun) {
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));

    // Soil and snow slide off steep faces, and bare the layers of rock.
    bool is_snow = biome.kind == ICE;
    float bare = 1.0 - smoothstep(-0.07, 0.07, normal.y + 0.04 * mottle - (is_snow ? 0.52 : 0.7));
    vec3 cliff = mix(hex_color(0x625e5c), hex_color(0x86807a), 0.5 + 0.5 * mottle);
    vec3 albedo = mix(biome.color * (is_snow ? 0.85 : 1.0 + 0.12 * mottle), cliff, bare);

    // A hollow sees less of the sky.
    float hollow = dot(altitudes_around(here, 9.0), vec4(0.25)) - altitude;
    return albedo * level_light(normal, sun, clamp(1.0 - 0.15 * hollow, 0.5, 1.2));
}

vec3 water(Biome biome, float ripple, float sun) {
    // Much of water's colour is light from its depths, so shadows on it are faint.
    vec3 normal = normalize(vec3((is_water(biome) ? 0.11 : 0.02) * ripple, 1.0, 0.0));
    return biome.color * level_light(normal, mix(0.4, 0.9, sun), 1.0);
}

void main() {
    vec2 uv = cell_corner(imageSize(ground)), here = uv * CELLS;
    vec2 fields = nearest(terrain, here).xy;
    Place place = place_at(from_level(uv), fields.x, fields.y);
    float altitude = (place.height - sea_level) * cells_per_height();

    float reach = CELLS / max(textureSize(terrain, 0).x - 1, 1);
    vec4 near = altitudes_around(here, reach);
    vec2 slope = (near.yw - near.xz) / (2.0 * reach);

    vec2 sun = sunlight(here, max(altitude, 0.0));
    float noise = simplex(altitude < 0.0 ? vec3(here * vec2(0.1, 0.3), 0.0) : vec3(here * 0.22, altitude * 0.6));
    vec3 light = altitude < 0.0 ? water(place.biome, noise, sun.x)
                                : land(place.biome, here, altitude, slope, noise, sun.x);

    // A line of surf, which also hides the steps between wet and dry texels.
    float to_shore = abs(altitude) / max(length(slope), 0.1);
    vec3 surf = vec3(0.62, 0.72, 0.72) * level_light(vec3(0.0, 1.0, 0.0), sun.x, 1.0);
    light = mix(surf, light, smoothstep(0.0, altitude < 0.0 ? 2.2 + noise : 1.2, to_shore));

    // Eight bits are the quickest to sample, and the square root spends more of them on shadows.
    imageStore(ground, texel(), vec4(sqrt(light), sun.y));
}
