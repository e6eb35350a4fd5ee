// Wears a height map with water: valleys, ridges, scree, fans, lakes and river beds.
//
// It fills the image `worn` from coarse to fine, in turns with `drainage`. The coarsest size is
// flooded and then drained from the sea and the edges inward, after Planchon and Darboux (2002).
// From then on every node has a way down, and each round takes care to keep it.
#include <vkmarble/frame.glsl>
#include <vkmarble/erosion/channels.glsl>
#include <vkmarble/erosion/refine.glsl>
#include <vkmarble/erosion/slopes.glsl>

// In cells. A shallower hollow fills with sediment, and so does a deeper one where it is dry.
const float LEAST_LAKE_DEPTH = 0.5;

Node flooded(sampler2D heights, Erosion erosion, ivec2 texel) {
    float ground = unworn_at(heights, erosion, texel);
    bool is_sea = ground < erosion.sea_level;
    float flood = is_on_edge(texel) || is_sea || erosion.amount <= 0.0 ? max(ground, erosion.sea_level) : ground + 1e4;
    return Node(flood, ground, flood, 0.0, ivec2(0), is_sea, true);
}

// A hollow holds water up to the lowest pass that leads out of it.
Node with_lake(Erosion erosion, ivec2 texel, Node node, Around around) {
    float ground = min(node.bed, node.surface);
    node.water = min(node.surface, is_on_edge(texel) ? ground : max(ground, around.spill));
    float depth = (node.water - ground) * erosion.cells_per_height;
    node.is_still = depth * erosion.rain > LEAST_LAKE_DEPTH * 0.5;
    node.sediment = (node.surface - node.bed) * erosion.cells_per_height;
    return node;
}

// One round, for this invocation's texel of `worn`.
void wear(sampler2D heights, Erosion erosion) {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_inside(texel, imageSize(worn))) return;
    float spacing = spacing_of(erosion);
    int left = frame.iterations - 1 - frame.iteration;

    Node node;
    if (frame.iteration == 0) {
        bool is_first = textureSize(previous_worn, 0) == imageSize(worn) || erosion.amount <= 0.0;
        node = is_first ? flooded(heights, erosion, texel) : refined(heights, erosion, texel);
    } else {
        // From full size on, the last round only finds the courses. At full size, channels come before it.
        int closing = spacing > 1.0 ? 0 : spacing == 1.0 ? 2 : 1;
        node = node_at(previous_worn, texel);
        Around around = look_around(erosion, texel, node, left < closing ? 0.0 : 0.9);
        bool is_sea = node.is_still && node.water <= erosion.sea_level, is_worn = erosion.amount > 0.0;
        bool settles = left == closing && !node.is_first && spacing >= 1.0;
        if (is_worn && !is_sea && left >= closing) {
            node = settles ? settled(erosion, node, around) : cut(erosion, texel, node, around, steepness_at(heights, erosion, texel));
            if (node.is_first) node = with_lake(erosion, texel, node, around);
        }
        if (!node.is_still && (!is_worn || !node.is_first && spacing >= 1.0 && left >= closing - 1)) {
            node.water = max(around.pool, node.surface - 1.0 / erosion.cells_per_height);
        }
        node = channelled(erosion, texel, node, around.pool, is_worn && spacing == 1.0 && left == 1);
        if (!settles) node.course = is_sea ? ivec2(0) : around.downhill;
    }
    imageStore(worn, texel, pack_node(node));
}
