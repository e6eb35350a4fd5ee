// What the level's ground is made of, and its colour before any light.
#include "country.glsl"

struct Cover {
    vec3 color;
    vec4 layers;
};

Cover covered(Cover under, vec3 color, vec4 layers, float part) {
    return Cover(mix(under.color, color, part), mix(under.layers, layers, part));
}

float ground_near(vec2 cell) {
    return ground_of(node_at(worn, node_nearest(cell)));
}

// The ground itself, even where water covers it.
Cover ground_cover(vec2 cell, Spot spot, Place place) {
    float reach = max(CELLS / (textureSize(worn, 0).x - 1), 0.5), tall = cells_per_height();
    vec4 sides = vec4(ground_near(cell - vec2(reach, 0.0)), ground_near(cell + vec2(reach, 0.0)),
                      ground_near(cell - vec2(0.0, reach)), ground_near(cell + vec2(0.0, reach)));
    float slope = length(sides.yw - sides.xz) * tall / (2.0 * reach);
    // From -1 on a rib to 1 in a gully.
    float hollow = clamp((dot(sides, vec4(0.25)) - ground_near(cell)) * tall * 5.0 / reach, -1.0, 1.0);
    float mottle = simplex(vec3(cell * 0.17, spot.ground * tall * 0.6));
    float snow = place.biome.layers.a, depth = (spot.water - spot.ground) * tall;

    // Plants are lusher where sediment has settled, and parched on ribs.
    vec3 lush = mix(vec3(1.1, 1.04, 0.98), vec3(0.72, 0.88, 0.68), clamp(0.3 + 0.35 * hollow + 0.4 * spot.sediment + 0.2 * mottle, 0.0, 1.0));
    Cover cover = Cover(place.biome.color * mix(vec3(mix(1.0 + 0.08 * mottle, 0.85, snow)), lush, place.biome.layers.r), place.biome.layers);

    // Soil and snow slide off steep faces, and bare the layers of rock.
    vec3 rock = mix(hex_color(0x5e5a58), hex_color(0x8c857d), 0.5 + 0.35 * mottle - 0.25 * hollow);
    rock = mix(rock, rock * vec3(1.5, 1.05, 0.75), place.biome.layers.b);
    cover = covered(cover, rock, STONE, smoothstep(-0.2, 0.2, slope + 0.12 * mottle - 0.3 * hollow - mix(1.0, 1.9, snow)));

    // Loose stones: scree on slopes, the beds of streams where little grows, and the water's edge.
    float scree = spot.sediment * smoothstep(0.55, 0.85, slope) * (1.0 - place.biome.layers.r * 0.6);
    float wash = smoothstep(0.5, 1.0, spot.sediment) * smoothstep(0.1, 0.5, hollow) * (1.0 - smoothstep(0.3, 0.45, place.humidity));
    float edge = smoothstep(-0.3, 0.05, depth + 0.08 * mottle) * (1.0 - place.biome.layers.b);
    return covered(cover, hex_color(0x9a917e) * (1.0 + 0.1 * mottle), SAND, max(0.8 * max(scree, wash), edge) * (1.0 - snow));
}

Cover ground_cover(vec2 cell) {
    Spot spot = spot_at(cell);
    return ground_cover(cell, spot, land_at(cell, spot));
}

// As it looks from above, with the water's colour where that is deep enough.
vec3 color_at(vec2 cell) {
    Spot spot = spot_at(cell);
    Place place = land_at(cell, spot);
    Biome water = water_at(spot, place);
    float depth = (spot.water - spot.ground) * cells_per_height(), waves = simplex(vec3(cell * vec2(0.1, 0.3), 0.0));
    vec3 color = water.color * (water.kind == ICE ? 0.85 : 1.0 + 0.12 * waves);
    if (spot.is_sea) color = mix(vec3(0.62, 0.72, 0.72), color, smoothstep(0.0, 0.45 + 0.2 * waves, depth));
    return mix(ground_cover(cell, spot, place).color, color, smoothstep(-0.05, 0.15, depth));
}
