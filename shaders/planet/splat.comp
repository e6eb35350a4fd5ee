#version 450
// The weights of the level's soil, stone, sand and snow. They add up to 1.
#include "cover.glsl"

layout(binding = 1, rgba8) uniform writeonly image2D splat;

void main() {
    imageStore(splat, texel(), ground_cover(cell_corner(imageSize(splat)) * CELLS).layers);
}
