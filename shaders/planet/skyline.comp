#version 450
// The height, in cells, of whatever can cast a shadow: the ground, the water, and each object as
// a flat cut-out that faces the sun.
#include "texels.glsl"
#include "objects.glsl"

layout(binding = 1, r32f) uniform writeonly image2D skyline;
layout(binding = 2) uniform sampler2D terrain;
layout(binding = 3) uniform sampler3D placement;
layout(binding = 4) uniform sampler2D water;

void main() {
    vec2 here = cell_corner(imageSize(skyline)) * CELLS;
    ivec2 cells = textureSize(placement, 0).xy, cell = ivec2(here / CELLS * cells);
    float tallest = 0.0;
    for (int row = -3; row < 3; ++row) {
        vec4 object = texelFetch(placement, ivec3(clamp(cell + ivec2(0, row), ivec2(0), cells - 1), 0), 0);
        if (object.w == NOTHING) continue;

        float size = object_size(int(object.w), quirks_of(object));
        float across = abs(object.z - here.y) / (0.65 * size);
        float outline = object.w == CONIFER ? 1.0 - across : 0.85 * (1.0 - across * across * across);
        tallest = max(tallest, size * outline * (object.w >= BUSH ? 1.4 : 1.8));
    }
    float ground = (max(nearest(terrain, here).x, nearest(water, here).x) - sea_level) * cells_per_height();
    imageStore(skyline, texel(), vec4(ground + tallest));
}
