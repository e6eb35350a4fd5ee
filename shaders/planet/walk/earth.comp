#version 450
// The same as `albedo`, but with the beds of the water bare.
#include "../cover.glsl"

layout(binding = 1, rgba16f) uniform writeonly image2D earth;

void main() {
    imageStore(earth, texel(), vec4(ground_cover(cell_corner(imageSize(earth)) * CELLS).color, 1.0));
}
