#version 450
// The level's heights alone, for export.
#include "bake.glsl"
#include "level.glsl"

layout(binding = 1, r32f) uniform writeonly image2D level;

void main() {
    Place place = survey(from_level(cell_corner(imageSize(level))), octaves_for(2.0 * cell_angle()));
    imageStore(level, texel(), vec4(place.height));
}
