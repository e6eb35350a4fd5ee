#version 450
// With `blend = "add"` the order of the sparks does not matter, so they need no sorting.
layout(location = 0) flat in vec3 light;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(light, 1.0);
}
