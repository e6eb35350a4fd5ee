// Wraps a fragment shader that defines Shadertoy's mainImage and has no main.
//
// The compiler puts that shader just above main, and gives every other name here a prefix, so
// that only the uniforms are visible to it. It also reads the shader's gl_FragCoord as
// frag_coord and negates its dFdy, since Vulkan's y points down and Shadertoy's points up.

#include <vkmarble/color.glsl>

// The start of the host's Frame block, under Shadertoy's names.
layout(binding = 0) uniform Shadertoy {
    vec3 iResolution;
    float iTime;
    vec4 iMouse;
    int iFrame;
    float iTimeDelta;
};

layout(location = 0) out vec4 linear_output;

vec4 frag_coord = vec4(gl_FragCoord.x, iResolution.y - gl_FragCoord.y, gl_FragCoord.zw);

// Shadertoy shows its output as it is, while the host encodes as sRGB. Decoding undoes that.
void write_output(vec4 shown) {
    linear_output = vec4(srgb_to_linear(clamp(shown.rgb, 0.0, 1.0)), 1.0);
}

void main() {
    vec4 shown = vec4(0.0);
    mainImage(shown, frag_coord.xy);
    write_output(shown);
}
