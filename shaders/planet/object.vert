#version 450
// A plant or a rock from afar, lit at its vertices.
#include "standing.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 4) in vec4 placement;
layout(location = 3) out vec3 light;
layout(location = 4) out vec3 albedo;
layout(location = 5) out vec3 trunk;  // Inside the unit cylinder, the surface is bark.

layout(binding = 2) uniform sampler2D sunlight;

void main() {
    int kind = int(placement.w);
    vec3 facing = emit_object(placement, position, normal);

    // Leaves scatter light, so a crown is lit as if it faced more upward, and is darker low down.
    float openness = min(0.55 + 0.35 * position.y + (kind >= BUSH ? 0.3 : 0.0), 1.0);
    light = openness * level_light(normalize(facing + vec3(0.0, 0.35, 0.0)), nearest(sunlight, placement.xz).y, 1.2);
    albedo = object_color(kind, quirks_of(placement));
    trunk = is_tree(kind) ? position / vec3(0.22, kind == CONIFER ? 0.3 : kind == PALM ? 1.4 : 0.75, 0.22) : vec3(2.0);
}
