#version 450
// The world's colours, as an equirectangular map. It is unlit, for use as a texture.
#include "bake.glsl"

layout(binding = 1, rgba16f) uniform writeonly image2D color;

void main() {
    ivec2 size = imageSize(color);
    Place place = survey(from_equirectangular(texel_centre(size)), octaves_for(2.0 * PI / size.x));
    imageStore(color, texel(), vec4(place.biome.color, 1.0));
}
