// The worn level at any point. The picture and every export ask here, so they agree.
#include <vkmarble/erosion/node.glsl>
#include "level.glsl"

layout(binding = 8) uniform sampler2D worn;

struct Spot {
    float ground;
    float water;  // Its level. On dry land it is under the ground.
    float sediment;
    bool is_sea;
};

Spot spot_of(Node node) {
    return Spot(ground_of(node), node.water, node.sediment, node.is_still && node.water <= sea_level);
}

ivec2 node_nearest(vec2 cell) {
    return ivec2(clamp(cell / CELLS, 0.0, 1.0) * (textureSize(worn, 0) - 1) + 0.5);
}

// The first and the last node that are nearest to a texel of an image of this size.
ivec4 nodes_of(ivec2 texel, ivec2 size) {
    // Whole numbers, so that no node falls between two texels.
    ivec2 last = textureSize(worn, 0) - 1, halves = 2 * max(size - 1, 1), nearest = (2 * texel * last + halves / 2) / halves;
    ivec2 first = (max(2 * texel - 1, 0) * last + halves - 1) / halves, next = ((2 * texel + 1) * last + halves - 1) / halves;
    return min(ivec4(min(first, nearest), max(next - 1, nearest)), last.xyxy);
}

// Backwater takes a walk downstream, and wets no more nodes, so only the water's own surface needs it.
Spot spot_at(vec2 cell, bool has_backwater) {
    ivec2 last = textureSize(worn, 0) - 1;
    vec2 point = clamp(cell / CELLS, 0.0, 1.0) * last;
    vec3 sum = vec3(0.0);
    bool is_sea = false;
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 texel = ivec2(point) + ivec2(corner % 2, corner / 2);
        vec2 nearness = 1.0 - abs(point - texel);
        Spot spot = spot_of(node_at(worn, min(texel, last)));
        if (has_backwater && nearness.x * nearness.y > 0.0) spot.water = water_level_at(worn, min(texel, last));
        sum += nearness.x * nearness.y * vec3(spot.ground, spot.water, spot.sediment);
        is_sea = is_sea || spot.is_sea;
    }
    return Spot(sum.x, sum.y, sum.z, is_sea && sum.x < sea_level);
}

Spot spot_at(vec2 cell) {
    return spot_at(cell, false);
}
