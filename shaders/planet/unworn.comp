#version 450
// The level's height and humidity, before water has worn it. It has finer octaves than the globe can show.
#include "bake.glsl"

layout(binding = 1, rg32f) uniform writeonly image2D unworn;

void main() {
    Place place = survey(from_level(cell_corner(imageSize(unworn))), level_octaves());
    imageStore(unworn, texel(), vec4(place.height, place.humidity, 0.0, 0.0));
}
