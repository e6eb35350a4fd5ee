layout(binding = 7) uniform sampler2D grain;

// From -1 to 1: a slope in xy, the height in z, and broad patches in w. It repeats at each whole number.
vec4 grain_at(vec2 uv) {
    return 2.0 * texture(grain, uv) - 1.0;
}
