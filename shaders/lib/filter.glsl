// Band-limiting: a pattern's mean over one sample, in place of its value at the sample's middle.
// `footprint` is the sample's width, in the units of the argument beside it. So where a point is
// multiplied by a frequency, multiply `point.footprint` too.
#include <vkmarble/fractal.glsl>

// How much to keep of detail about 1 across: all while it spans four samples, and none at 1.5.
float detail_kept(float footprint) {
    return 1.0 - smoothstep(0.25, 0.65, footprint);
}

// step(edge, x), averaged.
float filtered_step(float edge, float x, float footprint) {
    return clamp((x - edge) / max(footprint, 1e-9) + 0.5, 0.0, 1.0);
}

// How much of a sample is covered by a line whose middle is `offset` away. A line that is thinner
// than the sample grows fainter, and neither breaks up nor thickens.
float filtered_line(float offset, float width, float footprint) {
    return filtered_step(-0.5 * width, offset, footprint) - filtered_step(0.5 * width, offset, footprint);
}

// The same for lines at every whole `x`, with a `width` up to 1. From afar it is `width`.
float filtered_stripes(float x, float width, float footprint) {
    footprint = max(footprint, 1e-4);
    // The stripes' integral, at the two ends of the sample.
    vec2 ends = fract(x + 0.5 * width) + vec2(-0.5, 0.5) * footprint;
    vec2 covered = floor(ends) * width + min(fract(ends), width);
    return clamp((covered.y - covered.x) / footprint, 0.0, 1.0);
}

// fbm(), less the octaves that are too fine to see. Those cost nothing.
float filtered_fbm(vec3 point, int octaves, float lacunarity, float gain, float footprint) {
    float sum = 0.0, amplitude = 1.0;
    for (int octave = 0; octave < octaves && detail_kept(footprint) > 0.0; ++octave) {
        sum += amplitude * detail_kept(footprint) * simplex(point);
        amplitude *= gain;
        footprint *= lacunarity;
        point = next_octave(point, lacunarity);
    }
    float total = gain == 1.0 ? float(octaves) : (1.0 - pow(gain, float(octaves))) / (1.0 - gain);
    return sum / max(total, 1.0);
}

float filtered_fbm(vec3 point, int octaves, float footprint) {
    return filtered_fbm(point, octaves, 2.0, 0.5, footprint);
}
