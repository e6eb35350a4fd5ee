#version 450
// Stretches the small image of the seabed over whatever the coral has left of the picture.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/frame.glsl>

layout(binding = 1) uniform sampler2D seabed;
layout(location = 0) out vec4 color;

void main() {
    color = texture(seabed, gl_FragCoord.xy / frame.resolution);
}
