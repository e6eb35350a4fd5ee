#version 450
// Stands one plant or rock in its place, and lights it.
#include <vkmarble/quaternion.glsl>
#include <vkmarble/surface.glsl>
#include "objects.glsl"
#include "stage.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 4) in vec4 placement;
layout(location = 3) out vec3 light;
layout(location = 4) out vec3 albedo;
layout(location = 5) out vec3 trunk;  // Inside the unit cylinder, the surface is bark.

layout(binding = 2) uniform sampler2D ground;

void main() {
    int kind = int(placement.w);
    vec3 quirks = quirks_of(placement);
    vec4 turn = quat_from_axis_angle(vec3(0.0, 1.0, 0.0), radians(360.0 * quirks.z));
    // Slightly sunk, so that no side of it hangs in the air on a slope.
    vec3 cells = quat_rotate(turn, position) * object_size(kind, quirks) - vec3(0.0, kind == ROCK ? 0.7 : 0.4, 0.0);
    vec3 facing = quat_rotate(turn, normal);
    emit_surface(to_model(placement.xz, placement.y) + cells * (2.0 / CELLS), facing);

    // Leaves scatter light, so a crown is lit as if it faced more upward, and is darker low down.
    float openness = min(0.55 + 0.35 * position.y + (kind >= BUSH ? 0.3 : 0.0), 1.0);
    light = openness * level_light(normalize(facing + vec3(0.0, 0.35, 0.0)), nearest(ground, placement.xz).a, 1.2);
    albedo = object_color(kind, quirks);
    trunk = is_tree(kind) ? position / vec3(0.22, kind == CONIFER ? 0.3 : kind == PALM ? 1.4 : 0.75, 0.22) : vec3(2.0);
}
