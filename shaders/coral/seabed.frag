#version 450
// The sand and the water behind the coral. The sand is a plane that each pixel's ray meets.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/color.glsl>
#include "boulder.glsl"
#include "water.glsl"

layout(location = 1) in vec3 eye_position;
layout(location = 0) out vec4 color;

void main() {
    vec3 ray = normalize(eye_position * mat3(frame.view) * mat3(frame.model));
    float span = max(eye().y - SAND, 0.0) / max(-ray.y, 1e-3);
    vec3 point = eye() + span * ray;

    float ripples = sin(19.0 * point.x + 9.0 * point.z + 2.0 * sin(3.0 * point.z + 1.5 * sin(2.3 * point.x)));
    float grain = unit_float(hash(ivec2(floor(220.0 * point.xz))));
    vec3 albedo = vec3(0.2, 0.3, 0.31) * (0.95 + 0.1 * grain);
    float open = smoothstep(0.85, 1.5, length(point.xz));
    vec3 light = albedo * (sunlight(point) * (0.6 + 0.1 * ripples) + SKY) * (0.25 + 0.75 * open);

    light = eye().y > SAND ? through_water(light, ray, span) : water(ray);
    color = vec4(tone_map(0.7 * light), 1.0);
}
