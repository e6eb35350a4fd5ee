#version 450
// The stock vertex shader, but about the pivot, and with a number for `show = cells`.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/surface.glsl>
#include "camera.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 3) flat out int first_vertex;

void main() {
    emit_surface(position - pivot(), normal);
    model_position = position;
    first_vertex = gl_VertexIndex;
}
