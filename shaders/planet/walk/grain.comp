#version 450
// Detail that repeats: the slope and the height of a rough surface, and broad patches.
#include <vkmarble/periodic.glsl>

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly image2D grain;

float rough(vec2 uv) {
    return periodic_fbm(vec3(8.0 * uv, 0.4), ivec3(8), 5);
}

void main() {
    vec2 size = vec2(imageSize(grain)), uv = vec2(gl_GlobalInvocationID.xy) / size;
    float height = rough(uv);
    vec2 slope = (vec2(rough(uv + vec2(1.0 / size.x, 0.0)), rough(uv + vec2(0.0, 1.0 / size.y))) - height) * size / 24.0;
    float patches = periodic_fbm(vec3(4.0 * uv, 2.6), ivec3(4), 6);
    imageStore(grain, ivec2(gl_GlobalInvocationID.xy), 0.5 + vec4(0.5 * slope, 1.2 * height, 1.2 * patches));
}
