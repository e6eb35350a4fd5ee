#version 450
// How near fresh water is, and how near the sea: 1 in it, and 0 from some cells away.
#include "texels.glsl"
#include "worn.glsl"

layout(binding = 1, rg8) uniform writeonly image2D shores;

const float REACH = 10.0, STRIDE = 2.0;

void main() {
    vec2 here = cell_corner(imageSize(shores)) * CELLS, nearness = vec2(0.0);
    for (float z = STRIDE - REACH; z < REACH; z += STRIDE) {
        for (float x = STRIDE - REACH; x < REACH; x += STRIDE) {
            Spot spot = spot_of(node_at(worn, node_nearest(here + vec2(x, z))));
            float near = spot.water > spot.ground ? 1.0 - length(vec2(x, z)) / REACH : 0.0;
            nearness = max(nearness, spot.is_sea ? vec2(0.0, 1.5 * near) : vec2(near, 0.0));
        }
    }
    imageStore(shores, texel(), vec4(nearness, 0.0, 0.0));
}
