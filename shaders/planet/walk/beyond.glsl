// The country around the level is scenery, on a grid that stretches toward the horizon.
#include "../level.glsl"

// `place` runs from -1 to 1, and the level's edges are at a quarter of that.
vec2 far_cell(vec2 place) {
    vec2 outside = max(abs(place) - 0.25, 0.0);
    return 0.5 * CELLS + 2.0 * CELLS * (place + 2.5 * place * outside * outside);
}
