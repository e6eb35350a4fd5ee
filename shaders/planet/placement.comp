#version 450
// Decides what stands in each cell of the level. A texel is (x, height, z, kind).
// Layer 0 holds a cell's one object, and layer 1 the rock that some trees have beneath them.
// An image starts as zeros, so a cell that is left alone is empty.
#include "bake.glsl"
#include "objects.glsl"

layout(binding = 1, rgba32f) uniform writeonly image3D placement;
layout(binding = 2) uniform sampler2D terrain;
layout(binding = 3) uniform sampler2D water;
layout(binding = 4) uniform sampler2D shores;

// The four values of w at which the noise is read. Noise is extreme only near its lattice's
// points, so with most other choices the cells that pass on density would have biased values.
const float DENSITY = 0.0, TYPE = 4.7, X_OFFSET = 11.7, Z_OFFSET = 21.3;

// Simplex noise crowds around 0. The curve spreads it about evenly over 0..1, so that a
// threshold is also a probability.
float cell_value(vec3 point, float w) {
    float noise = simplex(vec4(point, w));
    float inward = max(1.0 - abs(noise), 0.0);
    float tail = 0.5 * pow(inward, 2.8 + 4.0 * inward * inward);
    return noise < 0.0 ? tail : 1.0 - tail;
}

int tree_in(Place place, float type) {
    switch (place.biome.kind) {
        case BEACH:      return place.temperature > 18.0 ? PALM : place.temperature > 8.0 ? BROADLEAF : CONIFER;
        case RAINFOREST: return type < 0.2 ? PALM : BROADLEAF;
        case DESERT:
        case SAVANNA:    return ACACIA;
        case GRASSLAND:
        case TEMPERATE_FOREST: return type < smoothstep(6.0, 17.0, place.temperature) ? BROADLEAF : CONIFER;
        default:         return CONIFER;
    }
}

// Trees, shrubs and rocks share the range of `type` in proportion to their growth.
int object_in(Place place, vec3 growth, float type) {
    float share = type * (growth.x + growth.y + growth.z);
    if (share >= growth.x + growth.y || place.biome.kind == ICE) return ROCK;
    if (share >= growth.x) return place.biome.kind == DESERT ? CACTUS : BUSH;
    return tree_in(place, share / growth.x);
}

// `corners` holds a cell's heights in the north-west, north-east, south-west and south-east.
vec4 stand(int kind, vec2 cell, vec2 offset, vec4 corners) {
    vec2 edges = mix(corners.xz, corners.yw, offset.x);
    float height = mix(edges.x, edges.y, offset.y);
    return vec4(cell.x + offset.x, height, cell.y + offset.y, kind);
}

vec4 corners_of(sampler2D image, vec2 cell) {
    return vec4(nearest(image, cell).x, nearest(image, cell + vec2(1, 0)).x, nearest(image, cell + vec2(0, 1)).x, nearest(image, cell + 1.0).x);
}

bool can_stand(int kind, vec4 corners, vec4 waters) {
    vec2 slope = 0.5 * (corners.yz - corners.x + corners.w - corners.zy) * cells_per_height();
    bool is_too_steep = is_tree(kind) && degrees(atan(length(slope))) > tree_slope;
    return all(greaterThan(corners, max(waters, sea_level))) && !is_too_steep;
}

void main() {
    // The invocations of layer 0 fill both layers.
    if (gl_GlobalInvocationID.z > 0) return;
    // A draft has fewer texels, and skips the cells between them.
    vec2 cell = floor(vec2(texel()) * CELLS / imageSize(placement).xy);
    vec3 direction = from_level(cell / CELLS);
    vec3 fields = nearest(terrain, cell).xyz;
    vec2 shore = filtered(shores, cell).xy;
    Place place = place_on_land(fields.x, fields.y, fields.z, shore.y);

    // Plants are sparser in the cold, whatever the biome.
    float vigour = mix(0.5, 1.0, smoothstep(-6.0, 10.0, place.temperature));
    // Shrubs crowd the banks of rivers and lakes, and in open country so do trees.
    vec3 banks = vec3(7.0, 42.0, 3.0) * smoothstep(-4.0, 2.0, place.temperature);
    vec3 growth = mix(place.biome.growth, banks, smoothstep(0.25, 0.7, shore.x)) * vec3(vigour, vigour, 1.0) * density / 1000.0;
    float threshold = growth.x + growth.y + growth.z;

    // Neighbouring cells are several features of the noise apart, so their values are unrelated.
    vec3 point = direction * (3.0 / cell_angle()) + noise_point(vec3(0.0), OBJECT_NOISE);
    float luck = cell_value(point, DENSITY);
    if (luck >= threshold) return;

    int kind = object_in(place, growth, cell_value(point, TYPE));
    vec4 corners = corners_of(terrain, cell);
    if (!can_stand(kind, corners, corners_of(water, cell))) return;

    vec2 offset = 0.02 + 0.96 * vec2(cell_value(point, X_OFFSET), cell_value(point, Z_OFFSET));
    imageStore(placement, ivec3(texel(), 0), stand(kind, cell, offset, corners));
    if (is_tree(kind) && luck < 0.1 * threshold) {
        imageStore(placement, ivec3(texel(), 1), stand(ROCK, cell, 1.0 - offset, corners));
    }
}
