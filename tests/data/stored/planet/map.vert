#version 450
// Stands the grid up as a sheet that faces the camera.
#include <vkmarble/surface.glsl>
#include "projections.glsl"

layout(location = 0) in vec3 position;
layout(location = 3) out vec3 local;
layout(location = 4) out vec2 uv;

void main() {
    emit_surface(vec3(position.x, -position.z, 0.0), vec3(0.0, 0.0, 1.0));
    uv = 0.5 + 0.5 * position.xz;
    // A click reads model_position, so that is the point on the sphere and not on the sheet.
    model_position = from_mercator(uv);
    local = around_site(model_position);
}
