#version 450
// Lifts a grid to the water. At the block's sides it folds down to the bed.
#include <vkmarble/surface.glsl>
#include "block.glsl"

layout(location = 0) in vec3 position;
layout(location = 3) out vec2 cell;
layout(location = 4) out vec2 depth;  // In cells: of the water, and of this point under its surface.

layout(binding = 5) uniform sampler2D water;
layout(binding = 6) uniform sampler2D shores;

// Far from any water, vertices gather at points this far apart. Most triangles then have no area.
const float GATHERING = 16.0;

void main() {
    cell = cell_under(position);
    bool is_far = filtered(shores, cell).xy == vec2(0.0);
    int ring = ring_of(position);
    if (is_far) cell = clamp(round(cell / GATHERING) * GATHERING, 1.0, CELLS - 1.0);
    float ground = nearest(terrain, cell).x, level = nearest(water, cell).x;
    float height = is_far ? floor_height() + 1.0 / cells_per_height() : ring >= FOOT ? min(ground, level) : level;
    emit_surface(to_model(cell, height), ring > TOP ? wall_normal(position) : vec3(0.0, 1.0, 0.0));
    depth = is_far ? vec2(-CELLS, 0.0) : (level - vec2(ground, height)) * cells_per_height();
}
