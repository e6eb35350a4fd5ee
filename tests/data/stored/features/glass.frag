#include "params.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 0) out vec4 color;

void main() { color = vec4(0.5, 0.3 + 0.2 * model_position.xz, opacity); }
