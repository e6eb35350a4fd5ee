#version 450
// The stock vertex shader: a draw that names none gets this one.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/surface.glsl>

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

void main() {
    emit_surface(position, normal);
}
