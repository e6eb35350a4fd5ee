#version 450
// The world's heights, as an equirectangular map.
#include "bake.glsl"

layout(binding = 1, r32f) uniform writeonly image2D height;

void main() {
    ivec2 size = imageSize(height);
    Place place = survey(from_equirectangular(texel_centre(size)), octaves_for(2.0 * PI / size.x));
    imageStore(height, texel(), vec4(place.height));
}
