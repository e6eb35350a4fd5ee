#version 450
// Shades the mesh.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/hash.glsl>
#include "exported.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 3) flat in int first_vertex;
layout(location = 0) out vec4 color;

// A triangle is flat shaded, in a colour that comes from its first vertex.
vec3 cell_color(vec3 face) {
    vec3 tint = 0.15 + 0.7 * unit_vec3(hash(uint(first_vertex)));
    return tint * (0.55 + 0.45 * dot(face, sun_direction()));
}

void main() {
    vec3 face = normalize(cross(dFdy(model_position), dFdx(model_position)));
    Patch point = patch_at(model_position, face, length(fwidth(model_position)));
    color = vec4(show == CELLS ? cell_color(face) : shade(point), 1.0);
}
