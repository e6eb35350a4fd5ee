// The outputs of a vertex shader that draws a surface.
#include <vkmarble/frame.glsl>

layout(location = 0) out vec3 model_position;
layout(location = 1) out vec3 eye_position;
layout(location = 2) out vec3 eye_normal;

// Places a vertex, given in model space, and fills in the outputs.
void emit_surface(vec3 position, vec3 normal) {
    mat4 model_view = frame.view * frame.model;
    model_position = position;
    eye_position = (model_view * vec4(position, 1.0)).xyz;
    // The matrix only turns and moves, so normals need no inverse transpose.
    eye_normal = mat3(model_view) * normal;
    gl_Position = frame.projection * vec4(eye_position, 1.0);
}
