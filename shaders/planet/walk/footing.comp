#version 450
// What a walker stands on, with the places to start from.
#include "../texels.glsl"
#include "../stage.glsl"

layout(binding = 2, rgba32f) uniform writeonly image2D footing;
layout(binding = 3) uniform sampler2D terrain;
layout(binding = 4) uniform sampler2D water;
layout(binding = 5) uniform sampler2D starts;

const float WADING_DEPTH = 0.6;

void main() {
    vec2 here = cell_corner(imageSize(footing)) * CELLS;
    float height = max(nearest(terrain, here).x, nearest(water, here).x - WADING_DEPTH / cells_per_height());
    // Of the texels that share a start, the one right on it wins.
    float astray = length(fract(here / CELLS * (textureSize(starts, 0) - 1) + 0.5) - 0.5);
    imageStore(footing, texel(), vec4(to_model(here, height).y, nearest(starts, here).xy - vec2(astray, 0.0), 0.0));
}
