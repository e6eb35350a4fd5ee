// Stands one plant or rock in its place.
#include <vkmarble/quaternion.glsl>
#include <vkmarble/surface.glsl>
#include "objects.glsl"
#include "stage.glsl"

layout(binding = 3) uniform sampler2D terrain;

// Places one of its vertices, and gives the normal as it has been turned.
vec3 emit_object(vec4 placement, vec3 position, vec3 normal) {
    int kind = int(placement.w);
    vec3 quirks = quirks_of(placement);
    vec4 turn = quat_from_axis_angle(vec3(0.0, 1.0, 0.0), radians(360.0 * quirks.z));
    // Sunk, so that no side of it hangs in the air on a slope.
    float size = object_size(kind, quirks), lean = length(normal_of(terrain, placement.xz, 1.0).xz);
    vec3 cells = quat_rotate(turn, position) * size - vec3(0.0, 0.25 + (kind >= BUSH ? 0.6 * size : 0.4) * lean, 0.0);
    vec3 facing = quat_rotate(turn, normal);
    emit_surface(to_model(placement.xz, placement.y) + cells * (2.0 / CELLS), facing);
    return facing;
}
