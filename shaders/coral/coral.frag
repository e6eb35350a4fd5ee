#version 450
// Lights the ridges as living tissue: dark in the grooves, and glowing where light passes through.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/color.glsl>
#include "boulder.glsl"
#include "params.glsl"
#include "water.glsl"
#include "wound.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 3) in vec2 place;
layout(location = 4) in vec3 along_x;
layout(location = 5) in vec3 along_y;
layout(location = 6) in vec3 sun;
layout(location = 0) out vec4 color;

const vec3 ROCK = vec3(0.13, 0.1, 0.11);
const vec3 NEW_GROWTH = vec3(1.0, 0.8, 0.85);

void main() {
    if (model_position.y < SAND) discard;

    vec4 texel = texture(relief, place);
    float height = texel.x;
    vec2 slope = ridge_height * texel.yz;
    float food = texel.w;

    vec3 up = normalize(cross(along_y, along_x));
    vec3 normal = normalize(cross(along_y + slope.y * up, along_x + slope.x * up));
    // Small bumps, each a polyp.
    vec4 grain = simplex_with_gradient(55.0 * model_position);
    normal = normalize(normal - 0.04 * grain.xyz);

    float bare = smoothstep(0.8, 0.98, food);
    float ridge = smoothstep(0.3, 0.7, height);
    // Crests are thin, and paler than the flanks.
    vec3 tissue = mix(ridge_color * ridge_color, ridge_color, smoothstep(0.5, 1.0, height));
    vec3 albedo = mix(groove_color, tissue, ridge);
    // Where food is plentiful the coral is growing, and new growth is pale.
    albedo = mix(albedo, NEW_GROWTH, ridge * smoothstep(0.6, 0.85, food));
    albedo = mix(albedo, ROCK, bare * (1.0 - ridge)) * (1.0 + 0.18 * grain.w);

    // Ridges hide the sky from the grooves, and the sand hides it from the boulder's foot.
    float open = max(0.25 + 0.75 * smoothstep(0.2, 1.0, height), bare * bare);
    open *= 0.35 + 0.65 * smoothstep(0.0, 0.35, model_position.y - SAND);

    vec3 ray = normalize(model_position - eye());
    float facing = dot(normal, SUN);
    // Light that has passed through tissue comes out deeper in colour.
    vec3 light = albedo * open * sun * (max(facing, 0.0) + 0.3 * albedo * (1.0 - abs(facing)));
    light += albedo * open * SKY * (1.3 + 0.5 * normal.y);
    light += 0.16 * sun * ridge * pow(max(dot(normal, normalize(SUN - ray)), 0.0), 30.0);
    float rim = 1.0 - abs(dot(normal, ray));
    light += 0.6 * SKY * open * rim * rim * rim;

    // A fresh wound glows. A click also needs the draw under it to read `touch`.
    float near = smoothstep(0.4, 0.0, distance(model_position, touch));
    light += groove_color * near * exp(-2.0 * wound[0].age) * length(wound[0].direction);

    color = vec4(tone_map(0.7 * through_water(light, ray, distance(model_position, eye()))), 1.0);
}
