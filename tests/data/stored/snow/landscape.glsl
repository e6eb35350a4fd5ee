// The height of the land: the massif, with gullies cut into its sides.
#include "massif.glsl"

const float TURN = 6.2831853;

// The cosine and sine of a wave that runs along `across`, about one to a unit. A single wave would
// tear where `across` turns, so each point of a jittered lattice starts its own, and they blend.
vec2 stripes(vec2 point, vec2 across) {
    ivec2 cell = ivec2(floor(point));
    vec2 sum = vec2(0.0);
    float total = 0.0;
    for (int index = 0; index < 9; ++index) {
        ivec2 neighbour = cell + ivec2(index % 3, index / 3) - 1;
        vec2 offset = point - vec2(neighbour) - 0.25 - 0.5 * unit_vec3(hash(neighbour)).xy;
        float weight = max(1.0 - dot(offset, offset) / (1.25 * 1.25), 0.0);
        float phase = 0.8 * TURN * dot(offset, across);
        weight *= weight * weight;
        sum += weight * vec2(cos(phase), sin(phase));
        total += weight;
    }
    // Waves that disagree cancel. Restore their height, except where hardly any is left.
    return sum / max(length(sum), 0.45 * total);
}

float ease_out(float part) {
    float rest = 1.0 - min(part, 1.0);
    return 1.0 - rest * rest;
}

struct Land {
    float height;  // With the gullies that voxels can hold.
    float rills;   // What the finer ones add.
    float rib;     // From about -1 in the bed of a gully to 1 on the rib between two.
};

// Erosion without a simulation, after the filters of Clay John, Felix Westin and Rune Skovbo
// Johansen: stripes that run downhill. Each octave runs down the sides of the last, so they branch.
Land landscape(vec2 place, int coarse_octaves, int fine_octaves) {
    const float SPAN = 0.004;
    float form = massif(place);
    vec2 next = vec2(massif(place + vec2(SPAN, 0.0)), massif(place + vec2(0.0, SPAN)));
    vec2 uphill = relief * (next - form) / SPAN;

    Land land = Land(VALLEY_FLOOR + relief * form, 0.0, 0.0);
    // Where the land is level, it is a valley if it is low and a summit if it is high.
    float rib = min(2.0 * form - 0.7, 0.05) + 0.45 * smoothstep(0.75, 1.0, form);
    float frequency = 3.6;
    float depth = 0.058 * relief * erosion * smoothstep(-0.08, 0.4, form) * min(form * 30.0, 1.0);
    // On a crest or in a bed no way is down, so there an octave keeps the value of the last.
    float freedom = ease_out(length(uphill) * 1.6);
    // On a steep face too, small gullies should turn aside into the large ones.
    uphill *= 0.6 / max(length(uphill), 0.6);
    for (int octave = 0; octave < coarse_octaves + fine_octaves; ++octave) {
        vec2 across = vec2(uphill.y, -uphill.x) / max(length(uphill), 1e-6);
        vec2 wave = stripes(place * frequency + 17.3 * float(octave + seed), across);
        // Between a cosine and a zigzag, for straight flanks and sharp ribs.
        rib = mix(rib, asin(0.97 * wave.x) / asin(0.97), freedom);
        land.height += octave < coarse_octaves ? depth * rib : 0.0;
        land.rills += octave < coarse_octaves ? 0.0 : depth * rib;
        land.rib += (octave < coarse_octaves ? 0.26 : 0.09) * rib;

        uphill -= across * clamp(3.0 * wave.y, -1.0, 1.0) * 3.0 * depth * frequency * freedom;
        freedom = ease_out(freedom) * ease_out(2.6 * abs(wave.y));
        frequency *= 2.0;
        depth *= 0.5;
    }
    return land;
}
