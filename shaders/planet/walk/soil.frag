#version 450
// The level's ground from near by, with the grain of each of its layers.
#include "../land.glsl"
#include "air.glsl"
#include "grain.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 2) in vec3 eye_normal;
layout(location = 0) out vec4 color;

layout(binding = 5) uniform sampler2D splat;
layout(binding = 6) uniform sampler2D earth;

void main() {
    vec3 normal = normalize(eye_normal) * mat3(frame.view * frame.model);
    // The height counts too, so that the grain is not stretched down a cliff.
    vec2 along = cell + model_position.y * (0.5 * CELLS) * vec2(0.55, 0.8);
    vec4 broad = grain_at(along / 23.0), fine = grain_at(mat2(0.8, 0.6, -0.6, 0.8) * along / 2.1);
    // Looking a little astray makes borders ragged, where they would follow the cells.
    vec2 astray = cell + 0.7 * broad.xy + 0.25 * fine.zw;
    vec4 layers = filtered(splat, astray), light = filtered(sunlight, astray);

    // For soil, stone, sand and snow.
    vec2 tilt = dot(layers, vec4(0.22, 1.1, 0.12, 0.2)) * broad.xy + dot(layers, vec4(0.45, 0.6, 0.3, 0.08)) * fine.xy;
    float tone = dot(layers, vec4(0.22, 0.6, 0.1, 0.02)) * broad.z + dot(layers, vec4(0.35, 0.35, 0.18, 0.02)) * fine.z;
    vec3 base = filtered(earth, astray).rgb * dot(layers, vec4(0.7, 0.62, 0.9, 1.0)) * (1.0 + tone) * (1.0 + layers.r * broad.w * vec3(0.22, 0.06, 0.0));
    normal = normalize(normal - vec3(tilt.x, 0.0, tilt.y));
    float sun = smoothstep(0.1, 0.9, light.x + 1.6 * light.x * (1.0 - light.x) * fine.w);
    color = vec4(through_haze(base * near_light(normal, sun, light.z), model_position), 1.0);
}
