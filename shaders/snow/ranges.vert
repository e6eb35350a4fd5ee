#version 450
// Stretches a grid out to the horizon, and lifts it into ranges.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/surface.glsl>
#include "params.glsl"
#include "space.glsl"

layout(location = 0) in vec3 position;
layout(binding = 1) uniform sampler2D far_land;

void main() {
    vec2 place = position.xz * FAR;
    // It meets the valley floor at the field's walls, and dips below it from there, leaving no gap.
    bool is_within = outward(place) < 0.96 * NEAR;
    float height = is_within ? VALLEY_FLOOR - VOXEL : map_at(far_land, place, FAR).r + 0.2 * VOXEL;
    emit_surface(vec3(place.x, height, place.y), vec3(0.0, 1.0, 0.0));
    // A vertex far beyond the far plane clips its triangles away, which leaves a hole for the field.
    if (outward(place) < 0.88 * NEAR || show != SHADED) gl_Position.z = 1e4;
}
