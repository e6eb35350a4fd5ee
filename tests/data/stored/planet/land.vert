#version 450
// Lifts a grid to the ground or the sea, whichever is higher. The grid is two squares too wide on
// each side: the inner ring folds down into the block's walls, and the outer one into its floor.
#include <vkmarble/surface.glsl>
#include "stage.glsl"

layout(location = 0) in vec3 position;
layout(location = 3) out vec3 surface;  // Where to read `ground`, and the sheen of water.
layout(location = 4) out vec3 cut;      // Cells under the surface, the ground and the sea.

layout(binding = 2) uniform sampler2D terrain;

const float SQUARE = 4.0;  // In cells: [mesh.land] in scene.toml has its size over its divisions.

// Water mirrors the sun, and the sky at a low angle by Christophe Schlick's form of Fresnel's law.
float sheen_at(vec3 point) {
    vec3 to_eye = normalize(frame.eye * mat3(frame.model) - point);
    return 0.5 * pow(1.0 - min(abs(to_eye.y), 1.0), 5.0) + 0.4 * exp(60.0 * (normalize(LEVEL_SUN + to_eye).y - 1.0));
}

void main() {
    float ring = round((max(abs(position.x), abs(position.z)) - 0.5 * CELLS) / SQUARE);
    vec2 cell = ring > 1.0 ? vec2(0.5 * CELLS) : clamp(position.xz + 0.5 * CELLS, 0.0, CELLS);
    float ground = nearest(terrain, cell).x, top = max(ground, sea_level);
    float height = ring > 0.0 ? floor_height() : top;
    emit_surface(to_model(cell, height), vec3(0.0, 1.0, 0.0));

    cut = (vec3(top, ground, sea_level) - height) * cells_per_height();
    surface = vec3(cell, clamp(-cut.y, 0.0, 1.0) * sheen_at(model_position));
}
