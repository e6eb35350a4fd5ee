// The level's grid, in cells. That of the view `level` is three squares too wide on each side, and
// those rings of vertices fold down: to the top of the block's walls, their foot, and its floor.
#include "stage.glsl"

layout(binding = 2) uniform sampler2D terrain;

const float SQUARE = 2.0;  // [mesh.land] in scene.toml has its size over its divisions.

const int TOP = 0, RIM = 1, FOOT = 2, FLOOR = 3;

int ring_of(vec3 position) {
    return int(max(round((max(abs(position.x), abs(position.z)) - 0.5 * CELLS) / SQUARE), 0.0));
}

// In a draft, vertices gather on the few texels that it has, and most triangles have no area.
vec2 cell_under(vec3 position) {
    float stride = CELLS / max(textureSize(terrain, 0).x - 1, 1);
    return clamp(floor((round(position.xz) + 0.5 * CELLS) / stride) * stride, 0.0, CELLS);
}

// That of the wall which a ring's vertex is in.
vec3 wall_normal(vec3 position) {
    vec2 beyond = position.xz - clamp(position.xz, -0.5 * CELLS, 0.5 * CELLS);
    return normalize(vec3(beyond.x, 0.0, beyond.y));
}
