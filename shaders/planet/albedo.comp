#version 450
// The level's colours, unlit. Ground that is under water has the water's.
#include "cover.glsl"

layout(binding = 1, rgba16f) uniform writeonly image2D albedo;

void main() {
    imageStore(albedo, texel(), vec4(color_at(cell_corner(imageSize(albedo)) * CELLS), 1.0));
}
