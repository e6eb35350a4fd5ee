#version 450

layout(location = 3) in vec3 light;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(light, 1.0);
}
