#version 450
// Wraps a draw's vertex shader, and draws each vertex as one pixel, so that the host can read where it went.
#include <vkmarble/frame.glsl>
#include <vkmarble/subject.glsl>

layout(location = 12) in vec2 atlas;  // Here: the first instance, and the vertices in each.
layout(location = 12) flat out vec3 shown;
layout(location = 13) flat out vec3 normal;

void main() {
    Subject vertex = subject();
    shown = vertex.shown;
    normal = vertex.normal;

    int slot = gl_VertexIndex + (gl_InstanceIndex - int(atlas.x)) * int(atlas.y);
    int width = int(frame.resolution.x);
    vec2 pixel = vec2(slot % width, slot / width) + 0.5;
    gl_Position = vec4(2.0 * pixel / frame.resolution - 1.0, 0.5, 1.0);
    gl_PointSize = 1.0;
}
