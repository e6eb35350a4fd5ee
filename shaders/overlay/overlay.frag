#version 450
// The overlay's colours are sRGB with premultiplied alpha, and are blended as they are.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/color.glsl>

layout(location = 0) in vec2 atlas_position;
layout(location = 1) in vec4 vertex_tint;
layout(location = 0) out vec4 color;

layout(binding = 1) uniform sampler2D atlas;

layout(push_constant) uniform Screen {
    vec2 size;
    bool encodes_srgb;  // The target would encode the colour a second time.
};

void main() {
    color = vertex_tint * texture(atlas, atlas_position);
    if (encodes_srgb) {
        color.rgb = srgb_to_linear(color.rgb);
    }
}
