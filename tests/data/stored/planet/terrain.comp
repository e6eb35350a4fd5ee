#version 450
// All that survey() says about the level. It has finer octaves than the globe can show.
#include "bake.glsl"
#include "level.glsl"

layout(binding = 1, rgba32f) uniform writeonly image2D terrain;

void main() {
    Place place = survey(from_level(cell_corner(imageSize(terrain))), octaves_for(2.0 * cell_angle()));
    imageStore(terrain, texel(), vec4(place.height, place.humidity, place.temperature, place.biome.kind));
}
