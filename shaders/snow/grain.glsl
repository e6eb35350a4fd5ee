// The detail that is too fine for voxels, from a small volume that repeats.
#include "space.glsl"

layout(binding = 8) uniform sampler3D facets;

// Oblique axes, so that no face of a noise's lattice lies level.
const mat3 ASKEW = mat3(0.80, 0.36, -0.48, -0.60, 0.48, -0.64, 0.0, 0.80, 0.60);

// Broken stone: what it adds to the normal in xyz, and its tone in w, each from about -1 to 1.
// Nothing is finer than `pixel`.
vec4 grain_at(vec3 position, int octaves, float pixel) {
    float frequency = 5.0;
    // Joints run down a face, so its blocks are taller than they are wide.
    position.y *= 0.7;
    vec4 sum = vec4(0.0);
    for (int octave = 0; octave < octaves; ++octave, frequency *= 3.2) {
        position = ASKEW * position;
        // The coarser stone bends the finer, so that repeats do not line up.
        vec4 facet = 2.0 * textureLod(facets, position * frequency + 0.015 * sum.xyz, 0.0) - 1.0;
        // It fades out before its facets get smaller than a pixel and sparkle.
        sum += 0.66 * facet * fade_out(0.06, 0.16, pixel * frequency);
    }
    return sum;
}
