#version 450
// One blade of grass.
#include <vkmarble/grass.glsl>
#include <vkmarble/surface.glsl>
#include "../stage.glsl"
#include "air.glsl"

layout(location = 3) out vec3 light;

layout(binding = 2) uniform sampler2D terrain;
layout(binding = 3) uniform sampler2D earth;
layout(binding = 4) uniform sampler2D sunlight;
layout(binding = 5) uniform sampler2D splat;

void main() {
    Blade blade = blade_near(cell_of(eye_in_model()));
    vec2 cell = blade.root;
    float soil = filtered(splat, cell).r * float(cell == clamp(cell, 0.0, CELLS));
    vec3 offset = blade_vertex(blade, soil);
    emit_surface(to_model(cell + offset.xz, filtered(terrain, cell).x + offset.y / cells_per_height()), vec3(0.0, 1.0, 0.0));

    vec4 seen = filtered(sunlight, cell);
    light = 0.7 * filtered(earth, cell).rgb * blade.tint * near_light(blade.normal, seen.x, seen.z);
}
