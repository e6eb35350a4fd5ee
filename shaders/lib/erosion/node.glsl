// What a texel of the image `worn` holds. Its texels are the corners of cells, or nodes.

struct Node {
    float surface;   // What water runs down: the ground, or over a lake a sheet that leans to its outlet.
    float bed;       // Under still water the ground, and elsewhere the ground before this size wore it.
    float water;     // The level of the water here or nearby. On dry land it is under the ground.
    float sediment;  // From 0 on bedrock to 1 on what water or a slope has left.
    ivec2 course;    // The step to the neighbour that it drains to. It is zero at an outlet.
    bool is_still;   // In the sea or a lake.
    bool is_first;   // At the coarsest size, where the lakes are found.
};

vec4 pack_node(Node node) {
    int bits = node.course.x + 1 | node.course.y + 1 << 2 | int(node.is_still) << 4 | int(node.is_first) << 5;
    return vec4(node.surface, node.bed, node.water, bits + 0.99 * clamp(node.sediment, 0.0, 1.0));
}

Node node_at(sampler2D worn, ivec2 texel) {
    vec4 stored = texelFetch(worn, texel, 0);
    int bits = int(stored.w);
    ivec2 course = ivec2(bits & 3, bits >> 2 & 3) - 1;
    return Node(stored.x, stored.y, stored.z, fract(stored.w) / 0.99, course, (bits & 16) != 0, (bits & 32) != 0);
}

float ground_of(Node node) {
    return node.is_still ? node.bed : node.surface;
}

// The level of the water at a node, which never rises along a river. `node.water` may, for a few
// cells, where a bank or a tributary drains into a fuller stream. That stream backs the water up.
float water_level_at(sampler2D worn, ivec2 texel) {
    Node node = node_at(worn, texel);
    float level = node.water;
    int reach = level > node.surface ? max(textureSize(worn, 0).x / 64, 12) : 0;
    for (int steps = 0; steps < reach && !node.is_still; ++steps) {
        texel += node.course;
        node = node_at(worn, texel);
        level = max(level, node.water);
    }
    return level;
}

bool is_inside(ivec2 texel, ivec2 size) {
    return all(lessThan(uvec2(texel), uvec2(size)));
}

// A texel of `drainage` counts in its low bits, and has the water above them.
const uint COUNT_BITS = 4u;
const float ALL_WATER = float(1 << 27);

// The part of the whole map that drains through a texel, with each place weighted by its rain.
float drained_share(usampler2D drainage, ivec2 texel) {
    return float(texelFetch(drainage, texel, 0).x >> COUNT_BITS) / ALL_WATER;
}
