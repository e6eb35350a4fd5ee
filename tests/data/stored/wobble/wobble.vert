#version 450
// Moves each vertex in and out by 4D simplex noise of its position and the time.
// Start with height_at(): change it and save, and the window follows.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/displace.glsl>
#include <vkmarble/simplex.glsl>
#include <vkmarble/surface.glsl>

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
// At a hard edge each side has its own normal, and moving along those would tear the mesh open.
// Both sides share this vector. On a sphere or a torus it is the normal.
layout(location = 2) in vec3 direction;

layout(location = 3) out float height;  // From -1 to 1.

// The first 80 bytes are left to the fragment shader.
layout(push_constant) uniform Params {
    layout(offset = 80) float strength;  // How far the surface moves. @range(0, 0.5) @default(0.12)
    float position_frequency;       // Higher makes more and smaller bumps. @range(0, 5) @default(1.25)
    float time_frequency;           // How fast the bumps change. @range(0, 2) @default(0.4)
    float warp_strength;            // How far a second noise drags the bumps. @range(0, 4) @default(1.7)
    float warp_position_frequency;  // Higher makes tighter swirls. @range(0, 3) @default(0.95)
    float warp_time_frequency;      // How fast the swirls change. @range(0, 2) @default(0.12)
    bool rebuild_normals;           // Off, the light ignores the bumps. @default(true)
    float time;
};

// Small beside a bump, and large beside the rounding of a float.
const float STEP = 0.002;

float height_at(vec3 point) {
    float warp = simplex(vec4(point * warp_position_frequency, time * warp_time_frequency));
    // The noise spans 2, so half of it drags the bumps over a range of warp_strength.
    vec3 warped = point * position_frequency + 0.5 * warp * warp_strength;
    return simplex(vec4(warped, time * time_frequency));
}

vec3 displaced(vec3 point) {
    return point + direction * strength * height_at(point);
}

void main() {
    height = height_at(position);
    vec3 moved = position + direction * strength * height;

    mat3 axes = tangent_frame(normal);
    vec3 along_tangent = displaced(position + STEP * axes[0]);
    vec3 along_bitangent = displaced(position + STEP * axes[1]);
    vec3 rebuilt = normal_through(moved, along_tangent, along_bitangent, normal);

    emit_surface(moved, rebuild_normals ? rebuilt : normal);
    // A solid material is looked up where the point was, so that it moves with the surface.
    model_position = position;
}
