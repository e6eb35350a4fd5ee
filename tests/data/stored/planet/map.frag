#version 450
// The Mercator map, with a line every 30 degrees.
#include "marker.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 3) in vec3 local;
layout(location = 4) in vec2 uv;
layout(location = 0) out vec4 color;

layout(binding = 1) uniform sampler2D mercator;

void main() {
    vec2 lines = vec2(360.0 * uv.x, degrees(atan(model_position.y, length(model_position.xz)))) / 30.0;
    vec2 pixels = abs(lines - round(lines)) / fwidth(lines);
    float ink = 0.1 * max(1.0 - min(pixels.x, pixels.y), 0.0);
    color = vec4(with_marker(mix(texture(mercator, uv).rgb, vec3(0.7), ink), local), 1.0);
}
