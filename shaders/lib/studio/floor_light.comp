#version 450
// Smooths the floor's shadow, and darkens it where the meshes touch.
#include <vkmarble/studio/penumbra.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform writeonly image2D studio_floor_light;
uniform sampler2D studio_floor_shadow;

// Wide lights leak under a mesh, since a shadow map knows only its lit side. The ground's map has
// its underside: the more of that is close by, the darker the floor.
float contact(vec3 point) {
    const float SAMPLES = 96.0;
    vec3 seen = seen_by(light_at(GROUND), point);
    float covered = 0.0;
    vec2 spoke = vec2(1.0, 0.0);
    for (float part = 0.5 / SAMPLES; part < 1.0; part += 1.0 / SAMPLES) {
        float offset = 0.012 * exp2(5.0 * part);
        float height = -blocker_distance(GROUND, seen + vec3(offset * spoke, 0.0));
        covered += 1.0 - smoothstep(0.0, 2.0 * offset, height);
        spoke = next_spoke(spoke);
    }
    float open = 1.0 - covered / SAMPLES;
    return open * open;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(studio_floor_light);
    vec3 shadow = vec3(0.0);
    for (int index = 0; index < 9; ++index) {
        ivec2 neighbour = clamp(texel, ivec2(1), size - 2) + ivec2(index % 3, index / 3) - 1;
        shadow += texelFetch(studio_floor_shadow, neighbour, 0).rgb / 9.0;
    }
    imageStore(studio_floor_light, texel, vec4(shadow * contact(floor_point((vec2(texel) + 0.5) / vec2(size))), 1.0));
}
