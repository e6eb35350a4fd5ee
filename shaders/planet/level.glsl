// The level's measures. Positions on it are in cells: x to the east, and z to the south.
#include "parameters.glsl"

const float CELLS = 512.0;

// The level's sun is in the west, and this is how many cells its rays climb in one cell.
const float SUN_CLIMB = 0.55;
const vec3 LEVEL_SUN = normalize(vec3(-1.0, SUN_CLIMB, 0.0));

// How many cells tall one unit of height is. Slopes are then alike at any span and radius.
float true_cells_per_height() {
    return 3100.0 / (level_span * radius);
}

// The same as the level is drawn. Exported heights do not follow `relief`.
float cells_per_height() {
    return relief * true_cells_per_height();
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

// The normal of the heights in an image's first channel, over `reach` cells to each side.
vec3 normal_of(sampler2D heights, vec2 cell, float reach) {
    vec2 east = vec2(reach, 0.0), south = vec2(0.0, reach);
    vec2 fall = vec2(nearest(heights, cell - east).x - nearest(heights, cell + east).x,
                     nearest(heights, cell - south).x - nearest(heights, cell + south).x);
    return normalize(vec3(fall.x, 2.0 * reach / cells_per_height(), fall.y));
}

// Warm sun and blue sky.
const vec3 SUN_COLOR = vec3(1.6, 1.38, 1.08), SKY_COLOR = vec3(0.22, 0.3, 0.44);

// `sun` and `sky` are the parts of each that nothing blocks.
vec3 level_light(vec3 normal, float sun, float sky) {
    return SUN_COLOR * sun * max(dot(normal, LEVEL_SUN), 0.0) + SKY_COLOR * sky * (0.65 + 0.35 * normal.y);
}
