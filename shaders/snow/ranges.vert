#version 450
// Stretches a grid out to the horizon, and lifts it into ranges.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/surface.glsl>
#include "camera.glsl"
#include "space.glsl"

layout(location = 0) in vec3 position;
layout(binding = 1) uniform sampler2D far_land;

void main() {
    vec2 place = position.xz * FAR;
    // Over the field it dives out of sight. At the walls it lies just above, and hides them.
    bool is_over_field = max(abs(place.x), abs(place.y)) < 0.9 * NEAR;
    float height = is_over_field ? VALLEY_FLOOR - 0.02 : map_at(far_land, place, FAR).r + 0.1 * VOXEL;
    vec3 lifted = vec3(place.x, height, place.y);
    emit_surface(lifted - pivot(), vec3(0.0, 1.0, 0.0));
    model_position = lifted;
}
