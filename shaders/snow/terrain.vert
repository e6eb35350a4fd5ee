#version 450
// The stock vertex shader, but with a number for `show = cells`.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/surface.glsl>

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 3) flat out int first_vertex;

void main() {
    emit_surface(position, normal);
    first_vertex = gl_VertexIndex;
}
