#version 450
// Draws the bare boulder as the sun sees it. What is nearest to the sun shades all behind it.
#extension GL_GOOGLE_include_directive : require
#include "boulder.glsl"
#include "sun.glsl"

layout(location = 0) in vec3 position;

void main() {
    gl_Position = vec4(from_sun(boulder(0.5 + 0.5 * position.xz)), 1.0);
}
