// Where snow lies and where grass grows. Slopes are in degrees, and `noise` is from -1 to 1.
#include <vkmarble/perlin.glsl>
#include "params.glsl"
#include "space.glsl"

// From 0 at `low` to 1 at `high`. If `high` is not above `low`, it is a step at `low`.
float climb(float value, float low, float high) {
    return clamp((value - low) / max(high - low, 1e-6), 0.0, 1.0);
}

// Perlin noise that makes the snow's edge patchy.
float patch_noise(vec3 position) {
    float sum = 0.0, weight = 1.7;
    position = position * 9.0 + float(seed);
    for (int octave = 0; octave < 3; ++octave, weight *= 0.6, position *= 2.3) {
        sum += weight * perlin(position);
    }
    return clamp(sum, -1.0, 1.0);
}

// The steepest slope that holds snow: none at the snow line, and `snow_slope` where it freezes.
float snow_limit(float height, float noise) {
    float cold = climb(height, snow_line, freeze_height);
    // The noise has no say at either end, so the three bands meet without a seam.
    cold += patchiness * noise * 2.0 * cold * (1.0 - cold);
    return snow_slope * sqrt(clamp(cold, 0.0, 1.0));
}

// How much snow covers a surface, from 0 to 1. `grip` is the material's, and is 1 for rock.
float snow_cover(float height, float slope, float noise, float grip) {
    const float EDGE = 5.0;
    return smoothstep(0.0, EDGE, grip * snow_limit(height, noise) - slope);
}

// Dunes and ripples of snow lie across the wind, so their noise is squeezed along it.
const mat2 WIND = mat2(9.0, -2.7, 6.0, 4.0);

// From 0 in the valleys to 1 where the grass ends.
float grass_hardship(float height) {
    return climb(height, VALLEY_FLOOR, grass_line);
}

// The steepest slope that grass grows on.
float grass_limit(float height) {
    float hardship = grass_hardship(height);
    float cubed = hardship * hardship * hardship;
    return grass_slope * (1.0 - 0.3 * hardship - 0.7 * cubed * cubed);
}
