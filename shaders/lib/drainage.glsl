// Adds up the water that runs through each node of the image `worn`, in one pass.
//
// Each node pours in its own rain, and each of its tributaries pours in all that it has gathered.
// Whichever comes last carries the sum on downstream. The sums are whole numbers, so their order
// does not matter, and no invocation waits for another.
#include <vkmarble/erosion/node.glsl>

layout(binding = 62) uniform sampler2D worn;
layout(binding = 63, r32ui) uniform uimage2D drainage;

// What a node's count comes to once all have poured: itself and its eight neighbours.
const uint ALL_POURED = 9u;

// `rain` is that at this invocation's texel, from 0 to 1. The image needs `clear = true`.
void drain(float rain) {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(drainage);
    // A node counts for itself, and for each neighbour that drains elsewhere.
    uint count = ALL_POURED;
    for (int index = 0; index < 9; ++index) {
        if (index == 4) continue;
        ivec2 offset = ivec2(index % 3, index / 3) - 1;
        bool is_tributary = node_at(worn, clamp(texel + offset, ivec2(0), size - 1)).course == -offset;
        count -= uint(is_tributary && is_inside(texel + offset, size));
    }
    uint water = uint(max(clamp(rain, 0.0, 1.0) * ALL_WATER / (float(size.x) * size.y) + 0.5, 1.0));

    for (uint poured = water << COUNT_BITS | count; is_inside(texel, size);) {
        uint total = imageAtomicAdd(drainage, texel, poured) + poured;
        ivec2 course = node_at(worn, texel).course;
        if (total % (1u << COUNT_BITS) < ALL_POURED || course == ivec2(0)) break;
        texel += course;
        poured = total - ALL_POURED + 1u;
    }
}
