// The round that gives rivers their beds and their water. Each node of a river digs a bowl, which
// is deeper and wider downstream. The lowest of bowls that all drain also drains, so no pit appears.
#include <vkmarble/erosion/grid.glsl>

// The flows, in cells under full rain, at which a stream has a bed and at which that is never dry.
const float WASH_FLOW = 40.0, RIVER_FLOW = 650.0;

const int CHANNEL_REACH = 3;

// `is_due` is a loop's bound, and not an `if`, since a software driver runs both sides of those.
Node channelled(Erosion erosion, ivec2 texel, Node node, float pool, bool is_due) {
    const int SIDE = 2 * CHANNEL_REACH + 1;
    float cell = rise_of(erosion), surface = node.surface, depth = -cell;
    vec2 level = vec2(0.0);
    for (int index = 0; index < (is_due ? SIDE * SIDE : 0); ++index) {
        int row = int((index + 0.5) / SIDE);
        ivec2 offset = ivec2(index - row * SIDE, row) - CHANNEL_REACH;
        ivec2 there = clamp(texel + offset, ivec2(0), imageSize(worn) - 1);
        float flow = flow_at(erosion, there), brim = texelFetch(previous_worn, there, 0).x;
        if (flow < WASH_FLOW) continue;

        float size = sqrt(flow) - sqrt(WASH_FLOW);
        size /= size + 70.0;
        float deep = 1.5 * size * cell * min(erosion.amount, 1.0), wide = 0.5 + 3.4 * size;
        float away = dot(vec2(there - texel), vec2(there - texel)), bowl = 1.0 - away / (wide * wide);
        // Beyond its brim the bowl rises fast, and is out of the ground before this loop's reach ends.
        surface = min(surface, brim - deep * bowl + 0.5 * cell * min(bowl, 0.0) * min(bowl, 0.0));
        if (flow < RIVER_FLOW) continue;

        depth = max(depth, deep * bowl);
        level += vec2(brim - node.surface, 1.0) / ((0.2 + away) * (0.2 + away));
    }
    if (!is_due) return node;

    float water = level.y > 0.0 ? min(node.surface + level.x / level.y, surface + max(depth, 3.0 * depth)) : surface - cell;
    node.sediment += (node.surface - surface) / (0.1 * cell);
    node.water = node.is_still ? node.water : max(pool, water);
    node.bed = node.is_still ? min(node.bed, surface) : surface;
    node.surface = surface;
    return node;
}
