#version 450
// Gathers a patch of the environment into each light of lights.glsl. A light points at the
// brightest part of its patch and is as wide as that, so a sun casts a sharp shadow.
#include <vkmarble/color.glsl>
#include <vkmarble/studio/environment.glsl>

layout(local_size_x = 12) in;
layout(binding = 1, rgba32f) uniform writeonly image2D studio_lights;

const vec2 SAMPLES = vec2(64.0, 16.0);

// The patch's corner in the environment, and its size: two rings of five, the zenith, the ground.
vec4 patch_of(int index) {
    float around = 0.2 * float(index);
    return index < 5 ? vec4(around + 0.04, 0.35, 0.2, 0.15)
         : index < 10 ? vec4(around + 0.16, 0.12, 0.2, 0.23)
         : index == 10 ? vec4(0.0, 0.0, 1.0, 0.12)
         : vec4(0.0, 0.5, 1.0, 0.5);
}

void main() {
    int index = int(gl_GlobalInvocationID.x);
    vec4 area = patch_of(index);
    vec2 step_size = area.zw / SAMPLES;

    vec3 power = vec3(0.0);
    vec4 mean = vec4(0.0), brightest = vec4(0.0);
    for (float row = 0.5; row < SAMPLES.y; ++row) {
        for (float column = 0.5; column < SAMPLES.x; ++column) {
            vec3 direction = direction_at(area.xy + vec2(column, row) * step_size);
            float solid_angle = 2.0 * PI * PI * step_size.x * step_size.y * length(direction.xz);
            vec3 light = environment(direction, PI / 32.0);
            float brightness = luminance(light) + 1e-6;
            power += solid_angle * light;
            mean += solid_angle * brightness * vec4(direction, 1.0);
            brightest += solid_angle * brightness * brightness * vec4(direction, 1.0);
        }
    }

    // The mean of the directions in a disc of radius r has a length of 1 - r^2 / 4.
    float radius = 2.0 * sqrt(max(1.0 - length(brightest.xyz) / brightest.w, 0.0));
    bool is_ground = index == 11;
    vec3 direction = is_ground ? vec3(0.0, -1.0, 0.0) : normalize(mean.xyz);
    vec3 color = power / PI * (is_ground ? 0.5 : length(mean.xyz) / mean.w);
    // The mip level has widened the light by this much.
    imageStore(studio_lights, ivec2(index, 0), vec4(direction, sqrt(max(radius * radius - 0.01, 0.002))));
    imageStore(studio_lights, ivec2(index, 1), vec4(color, 1.0));
}
