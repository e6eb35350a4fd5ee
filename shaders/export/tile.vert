#version 450
// The same for a tile, which stays flat whatever the draw's shader does.
#include "unfold.glsl"

void main() {
    subject();
    vec3 position = vec3(2.0 * mesh_uv.x - 1.0, 0.0, 2.0 * mesh_uv.y - 1.0);
    unfold(Subject(position, mesh_normal, position));
}
