#version 450
// The stock vertex shader of a draw with instances: it moves each to its texel's x, y and z.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/surface.glsl>

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 4) in vec4 placement;

void main() {
    emit_surface(position + placement.xyz, normal);
}
