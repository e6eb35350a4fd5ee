// Domain warping: a pattern is read at a point that noise has moved, so straight lines wander.
#include <vkmarble/filter.glsl>

// Four unrelated noises for the price of one: the three slopes of simplex noise, and its value.
// Each has a mean of 0 and a standard deviation of about 0.4.
vec4 noise_vec4(vec3 point) {
    // Slopes that stayed on their own axes would only squeeze and stretch, and never shear.
    return simplex_with_gradient(point).yzxw * vec4(0.23, 0.23, 0.23, 1.0);
}

// Octaves of it, each twice as fine and `gain` times as strong, less those too fine to see.
// The first has its full strength, so more octaves only add detail.
vec4 fbm_vec4(vec3 point, int octaves, float gain, float footprint) {
    vec4 sum = vec4(0.0);
    float amplitude = 1.0;
    for (int octave = 0; octave < octaves && detail_kept(footprint) > 0.0; ++octave) {
        sum += amplitude * detail_kept(footprint) * noise_vec4(point);
        amplitude *= gain;
        footprint *= 2.0;
        point = next_octave(point, 2.0);
    }
    return sum;
}

// The point, moved by about `distance` in eddies about 1 across. Past 0.15, space folds over.
vec3 warp(vec3 point, float distance, int octaves, float footprint) {
    return point + 1.35 * distance * fbm_vec4(point, octaves, 0.5, footprint).xyz;
}
