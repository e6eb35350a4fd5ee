#version 450
// The solid that is meshed: for each voxel a density, negative inside, and the index of a material.
// The density is roughly the distance to the surface, which the bakes of the light rely on.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/simplex.glsl>
#include "cover.glsl"
#include "materials.glsl"

layout(local_size_x = 8, local_size_y = 4, local_size_z = 8) in;
layout(binding = 1, rg32f) writeonly uniform image3D field;
layout(binding = 2) uniform sampler2D ground;

// Crags, boulders and drifts stay this near the land, so most voxels need no noise at all.
const float SKIN = 7.0 * VOXEL;

// How far a cliff bulges. The noise is flattened into tilted beds, whose edges jut out and overhang.
float bulge(vec3 position) {
    const mat3 BEDS = mat3(9.0, 0.0, 10.0, -5.0, 2.0, 15.0, 0.0, 10.0, -3.0);
    float beds = simplex(BEDS * position + float(seed));
    float blocks = 0.35 - abs(simplex(position * vec3(19.0, 11.0, 19.0)));
    // Only the hardest beds stand out, or the whole face would be a flight of steps.
    return VOXEL * (2.2 * smoothstep(0.1, 0.7, beds) - 0.4 + 1.1 * blocks);
}

// The distance to the boulder of this square of the map, if it has one: a ball with flats cut off.
float boulder(vec3 position) {
    const float SQUARE = 6.0 * VOXEL;
    ivec2 square = ivec2(floor(position.xz / SQUARE));
    uint bits = hash(ivec3(square, seed));
    vec3 luck = unit_vec3(bits);
    float radius = VOXEL * mix(0.9, 2.0, pow(unit_float(hash(bits)), 3.0));
    vec2 place = (vec2(square) + 0.5) * SQUARE + (luck.xy - 0.5) * (SQUARE - 2.0 * radius - VOXEL);

    // They come to rest in groups, on gentle slopes at the mountains' feet.
    vec3 under = map_at(ground, place, NEAR).xyz;
    float chance = smoothstep(-0.2, 0.6, simplex(vec3(place * 3.0, seed)))
                 * smoothstep(36.0, 26.0, under.y) * smoothstep(3.0, 10.0, under.y);
    if (luck.z >= boulders * chance) return SKIN;

    vec3 offset = position - vec3(place.x, under.x + 0.4 * radius, place.y);
    float away = length(offset) - radius;
    for (uint cut = 1u; cut <= 6u; ++cut) {
        away = max(away, dot(offset, unit_direction3(hash(bits + cut))) - 0.68 * radius);
    }
    return away;
}

vec2 density_and_material(vec3 position, float voxel) {
    vec3 column = map_at(ground, position.xz, NEAR).xyz;
    float height = column.x, slope = column.y, pile = column.z;
    float rock = (position.y - height) * cos(radians(slope));
    if (abs(rock) > SKIN + pile) return vec2(rock - pile, ROCK);

    float cliff = smoothstep(40.0, 58.0, slope) * smoothstep(SKIN, 0.5 * SKIN, abs(rock));
    rock -= crags * cliff * bulge(position);

    // Turf and snow are layers. Each reaches a voxel down at least, or the mesher would miss it.
    bool is_shallow = rock > -1.5 * voxel;
    int material = !is_shallow ? ROCK
                 : pile > 0.4 * VOXEL ? SNOW
                 : slope < grass_limit(height) * 1.2 ? GRASS
                 : ROCK;
    float surface = rock - pile, stone = boulder(position);
    bool is_boulder = stone < max(surface, 0.3 * VOXEL) && stone < 1.5 * voxel;
    return vec2(stone < SKIN ? min(surface, stone) : surface, is_boulder ? BOULDER : material);
}

void main() {
    ivec3 voxel = ivec3(gl_GlobalInvocationID), size = imageSize(field);
    if (any(greaterThanEqual(voxel, size))) return;
    imageStore(field, voxel, vec4(density_and_material(voxel_position(voxel, size), voxel_side(size)), 0.0, 0.0));
}
