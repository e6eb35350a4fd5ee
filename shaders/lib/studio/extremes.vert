#version 450
// Draws a mesh of any size for extremes.frag.
#include <vkmarble/subject.glsl>

layout(location = 15) out vec2 extremes;

void main() {
    vec3 point = subject().shown;
    extremes = vec2(point.y, -length(point));
    // Seen askew, so that no floor or wall is edge on, and through a lens that takes in everything.
    vec2 seen = point * mat2x3(0.82, 0.0, -0.57, 0.36, 0.77, 0.52);
    gl_Position = vec4(seen * inversesqrt(0.5 + dot(seen, seen)), 0.5, 1.0);
}
