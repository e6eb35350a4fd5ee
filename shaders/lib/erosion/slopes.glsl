// The rounds that shape the slopes. In one kind nodes only sink, and stay above the neighbour that
// they drain to. In the other they only rise, and stay below their tributaries. So neither makes a pit.
#include <vkmarble/erosion/grid.glsl>

// Slopes: the steepest that stands, that of scree, and that of a fan.
const float CLIFF_SLOPE = 1.1, SCREE_SLOPE = 0.68, FAN_SLOPE = 0.16;

// What a node needs to know of its eight neighbours.
struct Around {
    ivec2 downhill;   // The way of steepest descent, or zero.
    float below;      // The surface there.
    float pool;       // The level of any still water.
    float spill;      // The lowest of their `water`.
    float tributary;  // The lowest surface that drains to the node.
    float mean;
    float scree, fan;  // How high the slopes of each, from the neighbours, would bury the node.
};

// `whim` is how far luck may turn the way down. Without it, streams would follow the grid's axes.
Around look_around(Erosion erosion, ivec2 texel, Node node, float whim) {
    float rise = rise_of(erosion), steepest = 0.0;
    uint luck = luck_at(erosion, texel);
    Around around = Around(ivec2(0), node.surface, -1e30, 1e30, 1e30, 0.0, -1e30, -1e30);
    for (int index = 0; index < 9; ++index) {
        if (index == 4) continue;
        ivec2 offset = ivec2(index % 3, index / 3) - 1;
        bool is_there = is_inside(texel + offset, imageSize(worn));
        Node other = node_at(previous_worn, is_there ? texel + offset : texel);
        float away = length(vec2(offset));
        float slope = (node.surface - other.surface) / away * (1.0 + whim / 7.0 * float(luck >> 3 * index & 7u));
        // What reaches the edge leaves, and does not run along it.
        bool is_along_edge = is_on_edge(texel) && is_on_edge(texel + offset);
        if (slope > steepest && !is_along_edge) steepest = slope, around.downhill = offset, around.below = other.surface;
        if (other.is_still) around.pool = max(around.pool, other.water);
        if (is_there && other.course == -offset) around.tributary = min(around.tributary, other.surface);
        around.spill = min(around.spill, other.water);
        around.mean += other.surface / 8.0;
        around.scree = max(around.scree, other.surface - SCREE_SLOPE * rise * away);
        around.fan = max(around.fan, other.surface - FAN_SLOPE * rise * away);
    }
    return around;
}

// Stream power, by the implicit step of Braun and Willett (2013): a stream sinks toward the node
// below it, the more so the more land it drains.
Node cut(Erosion erosion, ivec2 texel, Node node, Around around, float steepness) {
    float spacing = spacing_of(erosion), rise = rise_of(erosion);
    bool is_outlet = around.downhill == ivec2(0);
    float run = rise * max(length(vec2(around.downhill)), 1.0);
    // Beyond the map's edge the land falls gently.
    float below = is_outlet ? max(node.bed - 0.12 * rise, erosion.sea_level) : around.below;

    // Rain is rare in a desert but no gentler, so it wears the land nearly as much.
    float flow = flow_at(erosion, texel);
    float nodes = flow / (spacing * spacing * pow(max(erosion.rain, 0.02), 0.85));
    float hillside = 0.11 + 1.45 * steepness;
    hillside = min(hillside, max(CLIFF_SLOPE, 1.15 * steepness));
    float slope = hillside * pow(max(nodes, 1.0), -0.5) * pow(max(spacing, 1.0), -0.1);
    float deepest = erosion.amount * rise * (0.15 + min(steepness, 1.0)) * 1.3 * spacing / (2.0 + spacing + spacing * spacing / 9.0);
    float excess = max(node.bed - below - slope * run, 0.0);
    float limit = deepest * min(0.8 / max(spacing, 1.0) + 0.45 * log2(max(nodes, 1.0)), 1.6);
    float height = node.bed - min(excess, limit);

    // Soil creeps, and rounds off what is not steep.
    float creep = 0.7 * min(erosion.amount, 1.0) * (1.0 - smoothstep(0.15, 0.6, steepness)) * (1.0 - smoothstep(1.0, 6.0, spacing));
    height = min(height, mix(node.bed, around.mean, is_on_edge(texel) ? 0.0 : creep));

    // A large river wanders, and planes its valley's floor.
    float river = flow_at(erosion, texel + around.downhill);
    float plain = smoothstep(0.6, 1.4, 0.05 * sqrt(river) / spacing) * step(4.0 * flow, river) * step(1.0, spacing);
    plain *= min(erosion.amount, 1.0) * (1.0 - smoothstep(0.4, 0.9, (node.bed - below) / run));
    height = mix(height, below, 0.8 * plain);

    // Uneven least slopes keep the streams on a flat from running straight.
    float least = below + LEAST_SLOPE * run * (1.0 + float(luck_at(erosion, texel) >> 31));
    // A bank stays above its water.
    float bank = node.is_first ? -1e30 : max(around.pool, spacing < 1.0 ? node.water : -1e30);
    bool is_free = node.is_first ? !is_outlet || is_on_edge(texel) : !node.is_still;
    if (is_free) node.surface = min(node.surface, max(max(height, least), bank));
    node.sediment = max(node.sediment, plain);
    return node;
}

// What the streams and the cliffs have shed comes to rest: scree under faces that are steeper than
// it, fans where a slope meets a flat, and soil in hollows.
Node settled(Erosion erosion, Node node, Around around) {
    float rise = rise_of(erosion), slope = (node.surface - around.below) / rise;
    float heap = slope < FAN_SLOPE ? around.fan : slope < SCREE_SLOPE ? around.scree : node.surface;
    float top = min(mix(node.surface, min(heap, around.mean), 0.6 * min(erosion.amount, 1.0)), mix(node.surface, around.tributary, 0.7));
    float depth = node.is_still || node.course == ivec2(0) ? 0.0 : max(top - node.surface, 0.0);
    node.surface += depth;
    node.bed += depth;
    node.sediment += depth / (0.25 * rise);
    return node;
}
