// Where `studio_reflections` keeps its equirectangular levels. Each has twice the GGX alpha of
// the one before, and the last has a roughness of 1.
const float LAST_LEVEL = 7.0;

// The level's first texel in xy, and its size in zw.
vec4 level_area(float level) {
    float width = max(1024.0 * exp2(-level), 64.0);
    vec2 corner = vec2(1024.0 - 2.0 * width, 512.0 + 32.0 * max(level - 4.0, 0.0));
    return round(vec4(level == 0.0 ? vec2(0.0) : corner, width, 0.5 * width));
}
