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
layout(binding = 3) uniform sampler2D summit;

// Crags and boulders stay this near the land, so most voxels need neither. They are left out by
// loops that have no turns, because a software driver runs both sides of an `if`.
const float SKIN = 6.0 * VOXEL;

// The height that the land stays under, and that of the top voxels. Crags end between the two.
vec2 ceilings() {
    ivec3 size = imageSize(field);
    return 0.5 * float(size.y) * voxel_side(size) - vec2(1.0 + 1.5 * crags, 0.5) * VOXEL;
}

// A column of `ground`. If the summit would pass the top of the volume, all the land is lowered in
// proportion, so that peaks keep their points.
vec4 column_at(vec2 place) {
    float ceiling = ceilings().x, top = max(texelFetch(summit, ivec2(0), 0).r, ceiling);
    vec4 column = map_at(ground, place, NEAR);
    column.xz -= vec2(column.x - VALLEY_FLOOR, column.z) * (top - ceiling) / (top - VALLEY_FLOOR);
    return column;
}

// How far a cliff bulges. The noise is flattened into tilted beds, whose edges jut out and overhang.
float bulge(vec3 position, int octaves) {
    const mat3 BEDS = mat3(5.5, 0.0, 7.5, -3.5, 1.5, 11.0, 0.0, 6.5, -2.5);
    vec3 point = BEDS * position + float(seed);
    float sum = 0.0, amplitude = 2.9 * VOXEL;
    for (int octave = 0; octave < octaves; ++octave, amplitude *= 0.35) {
        // Only the hardest beds stand out, or the whole face would be a flight of steps.
        sum += amplitude * (smoothstep(0.0, 0.6, simplex(point)) - 0.25);
        point = point.yzx * 1.7;
    }
    return sum;
}

// The distance to the boulder of this square of the map, if it has one: a ball with flats cut off.
float boulder(vec3 position) {
    const float SQUARE = 6.0 * VOXEL;
    ivec2 square = ivec2(floor(position.xz / SQUARE));
    uint bits = hash(ivec3(square, seed));
    vec3 luck = unit_vec3(bits);
    float size = unit_float(hash(bits)), radius = VOXEL * mix(0.85, 1.9, pow(size, 5.0));
    vec2 place = (vec2(square) + 0.5) * SQUARE + (luck.xy - 0.5) * (SQUARE - 2.0 * radius - VOXEL);
    vec4 under = column_at(place);

    vec3 offset = position - vec3(place.x, under.x + 0.4 * radius, place.y);
    float away = length(offset) - radius;
    bool is_near = luck.z < under.w && away < 2.0 * VOXEL;
    for (int cut = 0, cuts = is_near ? 6 : 0; cut < cuts; ++cut) {
        away = max(away, dot(offset, unit_direction3(hash(bits + uint(cut)))) - 0.7 * radius);
    }
    return is_near ? away : 1.0;
}

vec2 density_and_material(vec3 position, float voxel) {
    vec3 column = column_at(position.xz).xyz;
    float height = column.x, slope = column.y, pile = column.z;
    float to_distance = cos(radians(slope)), rock = (position.y - height) * to_distance;
    float cliff = crags * climb(slope, 42.0, 58.0) * climb(SKIN - abs(rock), 0.0, 0.5 * SKIN);
    float craggy = rock - cliff * bulge(position, cliff > 0.0 ? 2 : 0);
    // A crag thins away towards the top of the volume.
    float air = min(rock, pile * to_distance + 0.25 * VOXEL);
    rock = craggy + max(air - craggy, 0.0) * smoothstep(ceilings().x, ceilings().y, position.y);

    // Turf and snow are layers. Each reaches a voxel down at least, or the mesher would miss it.
    int material = rock < -1.5 * voxel ? ROCK
                 : pile > 0.4 * VOXEL ? SNOW
                 : slope < 1.25 * grass_limit(height) ? GRASS
                 : ROCK;
    float surface = rock - pile * to_distance, stone = boulder(position);
    bool is_boulder = stone < clamp(surface, 0.3 * VOXEL, 1.5 * voxel);
    return vec2(min(surface, stone), is_boulder ? BOULDER : material);
}

void main() {
    ivec3 voxel = ivec3(gl_GlobalInvocationID), size = imageSize(field);
    vec2 here = density_and_material(voxel_position(voxel, size), voxel_side(size));
    imageStore(field, voxel, vec4(here, 0.0, 0.0));
}
