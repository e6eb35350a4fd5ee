#version 450
// Runs once for each pixel. Change it and save, and the window follows.

// From (-1, -1) at the bottom left of the picture to (1, 1) at the top right.
layout(location = 0) in vec3 model_position;
layout(location = 0) out vec4 color;  // Linear light.

// Each member gets a control in the window. Add `float time;` for the clock.
layout(push_constant) uniform Params {
    vec3 low_color;   // The bottom of the picture. @color @default(1, 0.62, 0.42)
    vec3 high_color;  // The top. @color @default(0.1, 0.16, 0.42)
};

void main() {
    float height = 0.5 + 0.5 * model_position.y;
    color = vec4(mix(low_color, high_color, height * (2.0 - height)), 1.0);
}
