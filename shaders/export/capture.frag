#version 450
// Stores what capture.vert found.
layout(location = 12) flat in vec3 shown;
layout(location = 13) flat in vec3 normal;
layout(location = 0) out vec4 stored_position;
layout(location = 1) out vec4 stored_normal;

void main() {
    stored_position = vec4(shown, 1.0);
    stored_normal = vec4(normal, 0.0);
}
