// The two stages of a draw share one block.
layout(push_constant) uniform Params {
    vec3 ridge_color;    // The polyps. @color @default(0.98, 0.63, 0.47)
    float ridge_height;  // Beside a boulder of radius 1. @range(0, 0.12) @default(0.042)
    vec3 groove_color;   // The tissue between them. @color @default(0.1, 0.55, 0.52)
    vec3 touch;          // Where the coral was last wounded. Click it. @pick
};

layout(binding = 1) uniform sampler2D relief;
