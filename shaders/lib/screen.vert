#version 450
// The stock vertex shader of a `screen` mesh: one triangle that covers the picture.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/surface.glsl>

layout(location = 0) in vec3 position;

void main() {
    // From (-1, -1) at the bottom left of the picture to (1, 1) at the top right.
    model_position = position;
    // On the far plane, so that it is a backdrop to any other draw.
    gl_Position = vec4(position.x, -position.y, 1.0, 1.0);
    // The point one unit in front of the camera that this pixel shows.
    vec2 centred = gl_Position.xy - vec2(frame.shift, 0.0);
    eye_position = vec3(centred / vec2(frame.projection[0][0], frame.projection[1][1]), -1.0);
    eye_normal = vec3(0.0, 0.0, 1.0);
}
