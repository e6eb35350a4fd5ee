#version 450
// The level's heights alone, for export.
#include "bake.glsl"
#include "worn.glsl"

layout(binding = 1, r32f) uniform writeonly image2D level;
layout(binding = 2) uniform usampler2D catchment;

// A stream drains at least this many nodes.
const float STREAM_NODES = 6.0;

// Between the nodes, a narrow valley would be dammed by its own sides. So at a size such as 505,
// each stream moves to the nearest texels.
float with_streams(float height) {
    ivec2 nodes = textureSize(worn, 0);
    ivec4 span = nodes_of(texel(), imageSize(level));
    vec2 ratio = vec2(nodes - 1) / max(imageSize(level) - 1, 1);
    if (min(ratio.x, ratio.y) < 1.0 || max(ratio.x, ratio.y) >= 2.0) return height;
    float lowest = 1e30, least = 1e30;
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 at = mix(span.xy, span.zw, bvec2(corner % 2, corner / 2));
        Node node = node_at(worn, at), below = node_at(worn, clamp(at + node.course, ivec2(0), nodes - 1));
        if (drained_share(catchment, at) * nodes.x * nodes.y > STREAM_NODES) lowest = min(lowest, ground_of(node));
        least = min(least, mix(ground_of(below), ground_of(node), 0.5));
    }
    // Nor may a bank lie under its stream.
    return lowest < 1e30 ? lowest : max(height, least);
}

void main() {
    vec2 uv = cell_corner(imageSize(level));
    // Noise that nothing has worn is exact between the nodes too.
    float height = erosion > 0.0 ? with_streams(spot_at(uv * CELLS).ground) : height_at(from_level(uv), level_octaves());
    imageStore(level, texel(), vec4(height));
}
