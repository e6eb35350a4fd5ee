#version 450
// The level's water from near by. It mirrors the sky and the land.
#include "../stage.glsl"
#include "../water.glsl"
#include "air.glsl"
#include "grain.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 0) out vec4 color;

// Follows a ray in longer and longer steps, until it is under the ground.
vec3 mirrored(vec3 ray) {
    float level = filtered(terrain, cell).x * cells_per_height() + depth.x, blocked = 0.0;
    vec2 hit = cell;
    for (float away = 400.0; away > 1.0; away *= 0.7) {
        vec2 there = cell + away * ray.xz;
        // Where the sun reaches the treetops and not the ground, there are trees.
        vec2 sun = nearest(sunlight, there).xy;
        float under = (nearest(terrain, there).x * cells_per_height() + 6.0 * (sun.y - sun.x) * smoothstep(8.0, 25.0, away) - level) / away - ray.y;
        if (under > 0.0 && there == clamp(there, 0.0, CELLS)) hit = there, blocked = max(blocked, min(25.0 * under, 1.0));
    }
    vec4 light = filtered(sunlight, hit);
    return mix(sky_color(ray), filtered(albedo, hit).rgb * (SUN_COLOR * light.w + SKY_COLOR * light.z), 0.85 * blocked);
}

void main() {
    Point point;
    Material water = material(point);
    float thaw = 1.0 - smoothstep(0.1, 0.9, water.roughness);
    vec4 waves = grain_at(cell / vec2(9.0, 14.0)) + 0.6 * grain_at(cell.yx / 3.7);
    vec3 normal = normalize(vec3(waves.x, 16.0, waves.y));
    vec3 to_eye = normalize(eye_in_model() - model_position), ray = reflect(-to_eye, normal);
    ray.y = abs(ray.y);

    vec4 light = filtered(sunlight, cell);
    // Seen from above its own level, water is darker than from the sky.
    vec3 body = water.base_color * (SUN_COLOR * light.w + SKY_COLOR * light.z) * mix(vec3(1.0), vec3(0.45, 0.4, 0.26), thaw);
    body *= 1.0 + (1.0 - thaw) * (0.35 + 0.12 * waves.z);
    vec3 mirror = mirrored(ray) + 6.0 * light.x * SUN_COLOR * exp(300.0 * (dot(ray, LEVEL_SUN) - 1.0));
    float shine = thaw * mix(0.08, 1.0, fresnel(dot(normal, to_eye)));
    float alpha = mix(water.alpha, smoothstep(0.0, 0.04, depth.x), 0.35 + 0.65 * shine);
    color = vec4(through_haze(mix(body, mirror, shine), model_position), alpha);
}
