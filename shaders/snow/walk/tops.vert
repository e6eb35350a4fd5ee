#version 450
// The mesh from straight above, with the highest surface in front.
#include "../space.glsl"

layout(location = 0) in vec3 position;
layout(location = 0) out float height;

void main() {
    height = position.y;
    gl_Position = vec4(position.xz / NEAR, 0.5 - 0.5 * height, 1.0);
}
