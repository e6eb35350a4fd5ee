#version 450
#include "air.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 3) in vec2 place;
layout(location = 0) out vec4 color;

layout(binding = 2) uniform sampler2D beyond;

void main() {
    vec3 light = through_haze(filtered(beyond, (0.5 + 0.5 * place) * CELLS).rgb, model_position);
    // Its far end is lost in the haze.
    float lost = smoothstep(0.7, 1.0, max(abs(place.x), abs(place.y)));
    color = vec4(mix(light, haze_color(normalize(model_position - eye_in_model())), lost), 1.0);
}
