#version 450
// Marble, after Ken Perlin (1985): parallel bands, bent by noise and sharpened into veins.
// Start with `wave` in marble(): change it and save, and the window follows.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/lighting.glsl>
#include <vkmarble/material.glsl>

layout(location = 0) in vec3 model_position;
layout(location = 1) in vec3 eye_position;
layout(location = 2) in vec3 eye_normal;
layout(location = 0) out vec4 color;

layout(binding = 1) uniform sampler3D noise;  // [image.noise] in scene.toml

// Add a member here, and it gets a control in the overlay and a name for --set.
layout(push_constant) uniform Params {
    int stage;            // How far the material is built. @choices(albedo, bands, sine, noise, abs, power) @default(power)
    float frequency;      // Bands across the torus. @range(1, 40) @default(4)
    float turbulence;     // How far the noise bends the bands. @range(0, 60) @default(23)
    float exponent;       // Lower makes thinner veins. @range(0.05, 2) @default(0.7)
    vec3 vein_color;      // The veins. @color @default(0.16, 0.18, 0.22)
    vec3 base_color;      // The stone between the veins. @color @default(0.97, 0.96, 0.94)
    float noise_scale;    // How much of the volume the torus spans. @range(0.05, 2) @default(0.5)
    vec3 light_position;  // In eye space. @range(-5, 5) @default(2, 3, 1)
    float ambient;        // Light that reaches every point. @range(0, 1) @default(0.15)
    float diffuse;        // Light that the stone scatters. @range(0, 1) @default(0.8)
    float specular;       // Strength of the highlight. @range(0, 1) @default(0.6)
    float shininess;      // Tightness of the highlight. @range(1, 400) @default(120)
};

vec3 marble(vec3 position) {
    float swirl = texture(noise, position * noise_scale + 0.5).r;
    float diagonal = position.x + position.y;
    float wave = sin(frequency * diagonal + turbulence * swirl);

    float grain = stage == 0 ? 1.0
                : stage == 1 ? diagonal
                : stage == 2 ? sin(frequency * diagonal)
                : stage == 3 ? wave
                : stage == 4 ? abs(wave)
                : pow(abs(wave), exponent);
    return mix(vein_color, base_color, clamp(grain, 0.0, 1.0));
}

void main() {
    vec3 albedo = marble(model_position);
    Finish polish = Finish(ambient, diffuse, specular, shininess);
    color = vec4(blinn_phong(albedo, polish, eye_position, eye_normal, light_position), 1.0);
}

// The same stone for `--view studio` and for `export`.
Material material(Point point) {
    Material stone = default_material();
    stone.base_color = marble(point.position);
    stone.roughness = inversesqrt(shininess);
    return stone;
}
