#version 450
// The sky over the level, with its sun and as much cloud as the globe has.
#include "air.glsl"
#include "grain.glsl"

layout(location = 1) in vec3 eye_position;
layout(location = 0) out vec4 color;

void main() {
    vec3 ray = normalize(eye_position) * mat3(frame.view * frame.model);
    // The clouds lie on a low dome.
    vec2 uv = 0.13 * ray.xz / (max(ray.y, 0.0) + 0.12);
    float thickness = grain_at(uv).w + 0.15 * grain_at(2.7 * uv).z + 1.4 * clouds - 0.7;
    float cover = smoothstep(0.0, 0.35, thickness) * smoothstep(0.0, 0.15, ray.y) * min(10.0 * clouds, 1.0);
    vec3 cloud = mix(vec3(1.0, 0.97, 0.93), vec3(0.6, 0.66, 0.76), smoothstep(0.15, 0.8, thickness));
    float off_sun = 1.0 - dot(ray, LEVEL_SUN);
    vec3 sun = SUN_COLOR * (0.25 * exp(-60.0 * off_sun) + 2.0 * exp(-3000.0 * off_sun));
    color = vec4(mix(sky_color(ray) + sun, cloud, cover), 1.0);
}
