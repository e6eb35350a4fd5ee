#version 450
// Adds the glow to the sparks, and fits their light into what a screen can show.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/color.glsl>
#include <vkmarble/frame.glsl>

layout(binding = 1) uniform sampler2D lit;
layout(binding = 2) uniform sampler2D glow;
layout(location = 0) out vec4 color;

layout(push_constant) uniform Params {
    float exposure;     // In stops: one more is twice the light. @range(-4, 4) @default(0)
    float bloom;        // The part of the light that the lens spreads. @range(0, 1) @default(0.4)
    bool tone_mapping;  // Off, light that is brighter than white is cut off. @default(true)
};

const vec3 NIGHT = vec3(0.004, 0.005, 0.012);

void main() {
    vec3 sharp = texelFetch(lit, ivec2(gl_FragCoord.xy), 0).rgb;
    vec3 soft = texture(glow, gl_FragCoord.xy / frame.resolution).rgb;
    vec3 light = NIGHT + exp2(exposure) * mix(sharp, soft, bloom);
    color = vec4(tone_mapping ? tone_map(light) : light, 1.0);
}
