#version 450
// The height of the sea, the lakes and the rivers. On dry land it is under the ground.
#include "texels.glsl"
#include "worn.glsl"

layout(binding = 1, r32f) uniform writeonly image2D water;

void main() {
    imageStore(water, texel(), vec4(max(spot_at(cell_corner(imageSize(water)) * CELLS, true).water, 0.0)));
}
