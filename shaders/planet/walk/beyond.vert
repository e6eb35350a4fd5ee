#version 450
#include <vkmarble/surface.glsl>
#include "../stage.glsl"
#include "beyond.glsl"

layout(location = 0) in vec3 position;
layout(location = 3) out vec2 place;

layout(binding = 2) uniform sampler2D beyond;

void main() {
    place = position.xz;
    // Under the level it drops away, and closes any gap at the edge.
    bool is_under = max(abs(place.x), abs(place.y)) < 0.249;
    vec2 cell = far_cell(place);
    if (is_under) cell = 0.5 * CELLS + (cell - 0.5 * CELLS) * 1.06;
    float height = is_under ? floor_height() : nearest(beyond, (0.5 + 0.5 * place) * CELLS).w;
    emit_surface(to_model(cell, height), vec3(0.0, 1.0, 0.0));
}
