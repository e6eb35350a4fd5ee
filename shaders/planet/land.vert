#version 450
// Lifts a grid to the ground.
#include <vkmarble/surface.glsl>
#include "block.glsl"

layout(location = 0) in vec3 position;
layout(location = 3) out vec2 cell;
layout(location = 4) out vec2 cut;  // Cells under the ground, and under the sea.

void main() {
    int ring = ring_of(position);
    cell = ring == FLOOR ? vec2(0.5 * CELLS) : cell_under(position);
    float ground = nearest(terrain, cell).x, height = ring >= FOOT ? floor_height() : ground;
    vec3 normal = ring == FLOOR ? vec3(0.0, -1.0, 0.0) : ring > TOP ? wall_normal(position) : normal_of(terrain, cell, 1.0);
    emit_surface(to_model(cell, height), normal);
    cut = (vec2(ground, sea_level) - height) * cells_per_height();
}
