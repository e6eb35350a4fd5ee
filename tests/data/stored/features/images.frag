#version 450
// Nine panels, each of which reads one image beyond its edges.
#include "params.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 0) out vec4 color;

layout(binding = 1) uniform sampler2D colors;
layout(binding = 2) uniform sampler2D colors_linear;
layout(binding = 3) uniform sampler2D grey;
layout(binding = 4) uniform sampler2D grey_linear;
layout(binding = 5) uniform sampler2D photo;
layout(binding = 6) uniform sampler2D radiance;
layout(binding = 7) uniform sampler2D noise;
layout(binding = 8) uniform samplerCube sky;
layout(binding = 9) uniform sampler2D waves;

void main() {
    vec2 place = 1.5 * (model_position.xy + 1.0), uv = (fract(place) - 0.25) * tiles;
    vec2 angles = fract(place) * vec2(6.283, 3.1416);
    vec3 panels[9] = vec3[](
        textureLod(colors, uv, 0.0).rgb,
        textureLod(colors_linear, uv, 1.0).rgb,
        textureLod(grey, uv, 0.0).rgb,
        textureLod(grey_linear, uv, 0.0).rgb,
        textureLod(photo, uv, 0.0).rgb,
        0.25 * textureLod(radiance, uv, 0.0).rgb,
        textureLod(noise, uv, 0.0).rrr,
        textureLod(sky, vec3(cos(angles.x) * sin(angles.y), cos(angles.y), sin(angles.x) * sin(angles.y)), 0.0).rgb,
        textureLod(waves, uv, 0.0).rgb);
    color = vec4(panels[int(place.x) + 3 * int(place.y)], 1.0);
}
