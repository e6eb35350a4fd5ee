#version 450
// Stands in for a draw's fragment shader, to find the point under a click.

layout(location = 0) in vec3 model_position;
layout(location = 0) out vec4 point;

void main() {
    point = vec4(model_position, 1.0);
}
