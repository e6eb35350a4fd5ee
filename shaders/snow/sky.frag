#version 450
// The sky, behind everything else.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/color.glsl>
#include <vkmarble/frame.glsl>
#include "atmosphere.glsl"

layout(location = 1) in vec3 eye_position;
layout(location = 0) out vec4 color;

void main() {
    vec3 ray = normalize(eye_position) * mat3(frame.view * frame.model);
    color = vec4(tone_map(0.48 * exposure * sky_color(ray)), 1.0);
}
