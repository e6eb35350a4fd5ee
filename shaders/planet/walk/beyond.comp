#version 450
// The lit colour and the height of the country around the level. No water has worn it.
#include "../bake.glsl"
#include "beyond.glsl"

layout(binding = 1, rgba32f) uniform writeonly image2D beyond;
layout(binding = 2) uniform sampler2D terrain;
layout(binding = 3) uniform sampler2D water;

// So that a wide level's scenery does not wrap around the planet.
vec3 direction_of(vec2 cell) {
    vec2 offset = cell / CELLS - 0.5;
    return from_level(0.5 + offset / max(length(offset) * level_span / 85.0, 1.0));
}

void main() {
    vec2 cell = far_cell(2.0 * cell_corner(imageSize(beyond)) - 1.0), edge = clamp(cell, 0.0, CELLS);
    int octaves = level_octaves() - 2;
    Place place = survey(direction_of(cell), octaves);
    float height = max(place.height, sea_level), sunward = max(height_at(direction_of(cell - vec2(3.0, 0.0)), octaves), sea_level);
    vec3 normal = normalize(vec3((sunward - height) * cells_per_height(), 3.0, 0.0));
    // Woods are darker than the ground under them.
    vec3 light = place.biome.color * (1.0 - place.biome.growth.x / 90.0) * level_light(normal, 1.0, 1.3);

    // It meets the level just under its edge.
    float rim = max(nearest(terrain, edge).x, nearest(water, edge).x) - 0.05 / cells_per_height();
    imageStore(beyond, texel(), vec4(light, mix(rim, height, smoothstep(0.0, 60.0, distance(cell, edge)))));
}
