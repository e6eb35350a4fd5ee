#version 450
// The level's water from afar.
#include <vkmarble/frame.glsl>
#include "water.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 0) out vec4 color;

void main() {
    Point point;
    Material water = material(point);
    vec4 light = filtered(sunlight, cell);
    vec3 to_eye = normalize(frame.eye * mat3(frame.model) - model_position);
    float sheen = 0.25 * fresnel(abs(to_eye.y)) + 0.4 * light.x * exp(60.0 * (normalize(LEVEL_SUN + to_eye).y - 1.0));
    vec3 lit = water.base_color * (SUN_COLOR * light.w + SKY_COLOR * light.z);
    color = vec4(lit + (depth.y > 0.0 ? 0.0 : sheen) * vec3(0.5, 0.62, 0.75), water.alpha);
}
