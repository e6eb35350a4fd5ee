#version 450
// The part of the level that drains through each texel.
#include "texels.glsl"
#include "worn.glsl"

layout(binding = 1, r32f) uniform writeonly image2D rivers;
layout(binding = 2) uniform usampler2D catchment;

const int MOST_NODES = 64;

// A texel that covers several nodes takes the largest river among them, so that none is broken.
void main() {
    ivec4 span = nodes_of(texel(), imageSize(rivers));
    ivec2 first = span.xy, last = min(span.zw, first + MOST_NODES);
    float share = 0.0;
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) share = max(share, drained_share(catchment, ivec2(x, y)));
    }
    imageStore(rivers, texel(), vec4(min(share, 1.0)));
}
