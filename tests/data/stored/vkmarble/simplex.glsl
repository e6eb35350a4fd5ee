// Ken Perlin's simplex noise (2001). Space is cut into simplices (tetrahedra, in 3D), so a point
// has n + 1 corners around it and not 2^n. Each corner adds a wavelet: a ramp in a random
// direction, times a round kernel that fades to 0 before the next simplex begins.
//
// Skewing space along its main diagonal turns the simplices into slices of unit cubes. A point's
// slice is the walk from corner (0, 0, 0) to (1, 1, 1) that takes its largest coordinate first.
#include <vkmarble/hash.glsl>

// The squared distance from a corner to the face opposite. With the widely used 0.6 a kernel
// reaches into simplices that do not count it, and the noise has small steps at their borders.
const float SIMPLEX_REACH = 0.5;

// One corner's wavelet: its gradient in xyz and its value in w.
vec4 simplex_wavelet(vec3 cell, vec3 within, vec3 corner) {
    vec3 skewed = within - corner;
    vec3 offset = skewed - (skewed.x + skewed.y + skewed.z) / 6.0;
    vec3 uphill = unit_direction3(hash(ivec3(cell + corner)));

    float ramp = dot(uphill, offset);
    float fade = max(SIMPLEX_REACH - dot(offset, offset), 0.0);
    // The value is fade^4 * ramp, and the gradient follows by the product rule.
    return fade * fade * fade * vec4(fade * uphill - 8.0 * ramp * offset, fade * ramp);
}

// The noise's exact gradient in xyz, for normals, and its value in w.
vec4 simplex_with_gradient(vec3 point) {
    vec3 skewed = point + (point.x + point.y + point.z) / 3.0;
    vec3 cell = floor(skewed);
    vec3 within = skewed - cell;

    // How many of the other coordinates each one beats. A pair is compared once, so none tie.
    vec3 wins = step(within.yzz, within.xxy);
    vec3 rank = vec3(wins.x + wins.y, 1.0 - wins.x + wins.z, 2.0 - wins.y - wins.z);

    vec4 sum = simplex_wavelet(cell, within, vec3(0.0))
             + simplex_wavelet(cell, within, step(2.0, rank))
             + simplex_wavelet(cell, within, step(1.0, rank))
             + simplex_wavelet(cell, within, vec3(1.0));
    // The sum stays below 0.00929 even when every ramp rises toward the point.
    return sum * 107.6;
}

// From -1 to 1, with a mean of 0. Features are about 0.7 across.
float simplex(vec3 point) {
    return simplex_with_gradient(point).w;
}

// In n dimensions the skew is (sqrt(n + 1) - 1) / n, and (1 - 1 / sqrt(n + 1)) / n undoes it.
const float SIMPLEX_SKEW_4D = (sqrt(5.0) - 1.0) / 4.0;
const float SIMPLEX_UNSKEW_4D = (1.0 - 1.0 / sqrt(5.0)) / 4.0;

float simplex_wavelet(vec4 cell, vec4 within, vec4 corner) {
    vec4 skewed = within - corner;
    vec4 offset = skewed - dot(skewed, vec4(1.0)) * SIMPLEX_UNSKEW_4D;
    float fade = max(SIMPLEX_REACH - dot(offset, offset), 0.0);
    return (fade * fade) * (fade * fade) * dot(unit_direction4(hash(ivec4(cell + corner))), offset);
}

// The same in 4D. With time as w, a solid pattern changes in place and does not slide.
float simplex(vec4 point) {
    vec4 skewed = point + dot(point, vec4(1.0)) * SIMPLEX_SKEW_4D;
    vec4 cell = floor(skewed);
    vec4 within = skewed - cell;

    vec3 x_wins = step(within.yzw, within.xxx);
    vec2 y_wins = step(within.zw, within.yy);
    float z_wins = step(within.w, within.z);
    vec4 rank = vec4(x_wins.x + x_wins.y + x_wins.z, 1.0 - x_wins)
              + vec4(0.0, y_wins.x + y_wins.y, 1.0 - y_wins)
              + vec4(0.0, 0.0, z_wins, 1.0 - z_wins);

    float sum = simplex_wavelet(cell, within, vec4(0.0))
              + simplex_wavelet(cell, within, step(3.0, rank))
              + simplex_wavelet(cell, within, step(2.0, rank))
              + simplex_wavelet(cell, within, step(1.0, rank))
              + simplex_wavelet(cell, within, vec4(1.0));
    // Here the sum stays below 0.00922.
    return sum * 108.4;
}
