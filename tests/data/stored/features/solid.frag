#include <vkmarble/color.glsl>
#include "params.glsl"
#include "shade.glsl"
#include "shade.glsl"

layout(location = 2) in vec3 eye_normal;
layout(location = 0) out vec4 color;

void main() { color = vec4(shade(eye_normal), 1.0); }
