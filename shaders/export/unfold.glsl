// Lays a mesh out flat, where its maps have it.
#include <vkmarble/emit_point.glsl>
#ifndef HAS_main
#include <vkmarble/surface.glsl>
#endif

layout(location = 12) in vec2 atlas;
layout(location = 13) in vec4 atlas_tangent;
layout(location = 11) out vec3 shown_position;
layout(location = 15) out vec4 map_tangent;

void unfold(Subject vertex) {
#ifndef HAS_main
    emit_surface(vertex.position, vertex.normal);
#endif
    emit_point(vertex);
    shown_position = vertex.shown;
    map_tangent = atlas_tangent;
    gl_Position = vec4(2.0 * atlas - 1.0, 0.5, 1.0);
}
