#version 450
// The worn level's height, humidity, temperature and biome.
#include "country.glsl"

layout(binding = 1, rgba32f) uniform writeonly image2D terrain;

void main() {
    vec2 cell = cell_corner(imageSize(terrain)) * CELLS;
    Spot spot = spot_at(cell);
    Place place = land_at(cell, spot);
    int kind = spot.water > spot.ground ? water_at(spot, place).kind : place.biome.kind;
    imageStore(terrain, texel(), vec4(place.height, place.humidity, place.temperature, kind));
}
