#version 450
// Colours the surface by how far wobble.vert has moved it.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/color.glsl>
#include <vkmarble/lighting.glsl>

layout(location = 1) in vec3 eye_position;
layout(location = 2) in vec3 eye_normal;
layout(location = 3) in float height;
layout(location = 0) out vec4 color;

layout(push_constant) uniform Params {
    vec3 low_color;   // The hollows. @color @default(0.34, 0.12, 0.8)
    float gloss;      // Strength of the highlight. @range(0, 1) @default(0.45)
    vec3 high_color;  // The bumps. @color @default(1, 0.48, 0.4)
};

// In eye space. The second light is dim, and shows the shape where the first does not reach.
const vec3 KEY_LIGHT = vec3(2.0, 3.0, 1.0);
const vec3 FILL_LIGHT = vec3(-5.0, -2.0, -1.5);

vec3 lit(vec3 albedo, Finish finish, vec3 light) {
    return blinn_phong(albedo, finish, eye_position, eye_normal, light);
}

void main() {
    // Mixed as sRGB, since in linear light the brighter colour would swamp the other.
    float share = smoothstep(-0.55, 0.55, height);
    vec3 albedo = srgb_to_linear(mix(linear_to_srgb(low_color), linear_to_srgb(high_color), share));

    vec3 key = lit(albedo, Finish(0.12, 0.95, gloss, 90.0), KEY_LIGHT);
    vec3 fill = lit(albedo, Finish(0.0, 0.3, 0.0, 1.0), FILL_LIGHT);
    color = vec4(key + fill, 1.0);
}
