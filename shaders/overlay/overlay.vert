#version 450
// The overlay's flat triangles.

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 tint;
layout(location = 0) out vec2 atlas_position;
layout(location = 1) out vec4 vertex_tint;

layout(push_constant) uniform Screen {
    vec2 size;  // In the units of `position`.
};

void main() {
    atlas_position = uv;
    vertex_tint = tint;
    gl_Position = vec4(2.0 * position / size - 1.0, 0.0, 1.0);
}
