#version 450
// The vertex shader of a material in the studio. It wraps the draw's own, if there is one.
#include <vkmarble/emit_point.glsl>
#ifndef HAS_main
#include <vkmarble/surface.glsl>
#endif

layout(location = 15) out vec3 shown_position;

void main() {
    Subject vertex = subject();
    emit_point(vertex);
    shown_position = vertex.shown;
#ifndef HAS_main
    emit_surface(vertex.position, vertex.normal);
#endif
}
