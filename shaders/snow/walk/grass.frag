#version 450

layout(location = 3) in vec3 tinted;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tinted, 1.0);
}
