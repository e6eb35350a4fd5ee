#version 450
#include <vkmarble/surface.glsl>
#include "projections.glsl"

layout(location = 0) in vec3 position;
layout(location = 3) out vec3 local;

void main() {
    emit_surface(position, position);
    local = around_site(position);
}
