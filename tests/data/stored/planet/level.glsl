// The level's measures. Positions on it are in cells: x to the east, and z to the south.
#include "parameters.glsl"

const float CELLS = 512.0;

// The level's sun is in the west, and this is how many cells its rays climb in one cell.
const float SUN_CLIMB = 0.55;
const vec3 LEVEL_SUN = normalize(vec3(-1.0, SUN_CLIMB, 0.0));

// How many cells tall one unit of height is. Slopes are then alike at any span and radius.
float cells_per_height() {
    return relief * 3100.0 / (level_span * radius);
}

// The angle between two texels.
float cell_angle() {
    return radians(level_span) / CELLS;
}

// These read an image whose texels are the corners of the cells. A draft of it has fewer texels.
vec4 nearest(sampler2D image, vec2 cell) {
    return texelFetch(image, ivec2(clamp(cell / CELLS, 0.0, 1.0) * (textureSize(image, 0) - 1) + 0.5), 0);
}

vec4 filtered(sampler2D image, vec2 cell) {
    vec2 size = vec2(textureSize(image, 0));
    return textureLod(image, (cell / CELLS * (size - 1.0) + 0.5) / size, 0.0);
}

// Warm sun and blue sky. `sun` and `sky` are the parts of each that nothing blocks.
vec3 level_light(vec3 normal, float sun, float sky) {
    return vec3(1.6, 1.38, 1.08) * sun * max(dot(normal, LEVEL_SUN), 0.0)
         + vec3(0.2, 0.28, 0.42) * sky * (0.65 + 0.35 * normal.y);
}
