// Sums of octaves: copies of simplex noise, each finer and fainter than the last.
// `lacunarity` is how much finer, and `gain` how much fainter.
#include <vkmarble/simplex.glsl>

// Where the next octave is sampled. The shift keeps the lattices from lining up at the origin.
vec3 next_octave(vec3 point, float lacunarity) {
    return point * lacunarity + vec3(0.37, 1.71, 2.93);
}

// Fractional Brownian motion, after Benoit Mandelbrot: equally rough everywhere, like clouds.
// From -1 to 1, with a mean of 0.
float fbm(vec3 point, int octaves, float lacunarity, float gain) {
    float sum = 0.0, amplitude = 1.0, total = 0.0;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += amplitude * simplex(point);
        total += amplitude;
        amplitude *= gain;
        point = next_octave(point, lacunarity);
    }
    return sum / max(total, 1.0);
}

float fbm(vec3 point, int octaves) {
    return fbm(point, octaves, 2.0, 0.5);
}

// F. Kenton Musgrave's ridged multifractal, from "Texturing and Modeling: A Procedural Approach".
// Folding the noise at 0 makes sharp crests. Each octave is weighted by the one before, times
// `feedback`, so crests are rough and valleys stay smooth. From 0 in valleys to 1 on crests.
float ridged(vec3 point, int octaves, float lacunarity, float gain, float feedback) {
    float sum = 0.0, amplitude = 1.0, total = 0.0, weight = 1.0;
    for (int octave = 0; octave < octaves; ++octave) {
        float fold = 1.0 - abs(simplex(point));
        float crest = fold * fold * weight;
        sum += amplitude * crest;
        total += amplitude;
        weight = clamp(crest * feedback, 0.0, 1.0);
        amplitude *= gain;
        point = next_octave(point, lacunarity);
    }
    return sum / max(total, 1.0);
}

float ridged(vec3 point, int octaves) {
    return ridged(point, octaves, 2.0, 0.5, 2.0);
}
