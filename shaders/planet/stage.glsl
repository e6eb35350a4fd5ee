// Stands the level in front of the camera, as a block from -1 to 1 in x and z.
#include "level.glsl"

layout(binding = 1) uniform sampler2D bounds;

// How far the block reaches below its lowest dry ground, in cells.
const float BLOCK_DEPTH = 36.0;

float floor_height() {
    return texelFetch(bounds, ivec2(0), 0).x - BLOCK_DEPTH / cells_per_height();
}

vec2 cell_of(vec3 model_point) {
    return (model_point.xz + 1.0) * (0.5 * CELLS);
}

vec3 to_model(vec2 cell, float height) {
    vec2 range = texelFetch(bounds, ivec2(0), 0).xy;
    float y = (height - mix(range.x, range.y, 0.3)) * cells_per_height() + 2.2 * BLOCK_DEPTH;
    return vec3(cell.x - 0.5 * CELLS, y, cell.y - 0.5 * CELLS) * (2.0 / CELLS);
}
