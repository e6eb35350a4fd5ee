// For a vertex shader that wraps a material's draw: the outputs that point.glsl reads.
#include <vkmarble/subject.glsl>

layout(location = 12) out vec4 position_and_u;
layout(location = 13) out vec4 normal_and_v;
layout(location = 14) out vec4 vertex_color;

void emit_point(Subject vertex) {
    position_and_u = vec4(vertex.position, mesh_uv.x);
    normal_and_v = vec4(vertex.normal, mesh_uv.y);
    vertex_color = mesh_color;
}
