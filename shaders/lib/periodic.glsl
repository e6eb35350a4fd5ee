// Noise that repeats, for a texture that tiles or an animation that loops.
#include <vkmarble/hash.glsl>

// Perlin's gradient noise on a lattice that wraps around. Within the first period, short of its
// last unit, it equals perlin(point). Each `period` is at least 1.
float periodic_noise(vec3 point, ivec3 period) {
    vec3 within = point - floor(point);
    // The half keeps a rounded division from giving the period itself.
    ivec3 low = ivec3(mod(floor(point) + 0.5, vec3(period)));
    ivec3 high = (low + 1) * ivec3(lessThan(low + 1, period));
    vec3 fade = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);

    float sum = 0.0;
    for (int index = 0; index < 8; ++index) {
        bvec3 corner = bvec3(index & ivec3(1, 2, 4));
        vec3 uphill = unit_direction3(hash(mix(low, high, corner)));
        vec3 share = mix(1.0 - fade, fade, corner);
        sum += share.x * share.y * share.z * dot(uphill, within - vec3(corner));
    }
    return sum / (0.5 * sqrt(3.0));
}

// Octaves of it, each twice as fine and half as strong, with the same period. From -1 to 1.
float periodic_fbm(vec3 point, ivec3 period, int octaves) {
    float sum = 0.0, amplitude = 1.0, total = 0.0;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += amplitude * periodic_noise(point, period);
        total += amplitude;
        amplitude *= 0.5;
        // The shift keeps the octaves from all being 0 at the same points.
        point = 2.0 * point + vec3(0.37, 1.71, 2.93);
        period *= 2;
    }
    return sum / max(total, 1.0);
}
