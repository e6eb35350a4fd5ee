#version 450
// Seamless paper: a floor that fades into the wall. It lies behind everything, so it hides nothing.
#include <vkmarble/color.glsl>
#include <vkmarble/frame.glsl>
#include <vkmarble/hash.glsl>
#include <vkmarble/studio/parameters.glsl>
#include <vkmarble/studio/stage.glsl>

layout(location = 1) in vec3 eye_position;
layout(location = 0) out vec4 color;

uniform sampler2D studio_floor_light;

void main() {
    if (!studio_floor) discard;
    vec3 eye = on_stage(frame.eye * mat3(frame.model));
    vec3 ray = normalize(eye_position * mat3(frame.view) * mat3(frame.model));
    vec2 hit = floor_hit(eye, ray);

    // The floor fades with distance, and as the camera sinks through it.
    float is_floor = smoothstep(0.0, 0.1, eye.y - floor_height()) * smoothstep(0.0, 0.02, -ray.y);
    vec3 shade = mix(vec3(1.0), textureLod(studio_floor_light, floor_place(hit), 0.0).rgb, 0.91 * is_floor);
    float pool = is_floor / (1.0 + 0.13 * dot(hit, hit));
    vec3 aside = cross(eye, ray);
    float glow = 1.0 / (1.0 + 0.3 * dot(aside, aside));
    vec3 paper = studio_backdrop * (0.18 + 0.85 * pool + 0.4 * glow) * shade * exp2(studio_exposure);

    // Half a level of grain keeps so slow a gradient from showing bands.
    paper += (unit_float(hash(ivec2(gl_FragCoord.xy))) - 0.5) * 0.008 * sqrt(paper);
    // Only `--transparent` looks at the alpha. It keeps the shadow, and drops the paper.
    color = vec4(paper, 1.0 - luminance(shade));
}
