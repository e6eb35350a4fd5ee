#version 450
// The world's colours in Mercator's projection, shaded from the north-west as maps are.
#include "bake.glsl"

layout(binding = 1, rgba16f) uniform writeonly image2D mercator;

void main() {
    ivec2 size = imageSize(mercator);
    int octaves = octaves_for(2.0 * PI / size.x);
    vec3 here = from_mercator(texel_centre(size));
    vec3 north_west = from_mercator(texel_centre(size) - 0.7 / vec2(size));

    Place place = survey(here, octaves);
    float slope = (place.height - height_at(north_west, octaves)) / (distance(here, north_west) * radius);
    float shade = clamp(1.0 + slope * (place.height < sea_level ? 0.04 : 0.13), 0.35, 1.5);
    imageStore(mercator, texel(), vec4(min(place.biome.color * shade, 1.0), 1.0));
}
