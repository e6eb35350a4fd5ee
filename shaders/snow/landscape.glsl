// The lie of the land: ridges and valleys, with gullies cut into their sides.
#include <vkmarble/simplex.glsl>
#include "params.glsl"
#include "space.glsl"

const float TURN = 6.2831853;

// Sharp crests where the noise is 0. The root rounds their very tips, so the slope has no jump.
float crest(vec3 point) {
    float noise = simplex(point);
    return 1.0 - sqrt(noise * noise + 0.001);
}

// The large forms, from 0 in the valleys to about 1 on the summits.
float massif(vec2 place) {
    vec3 point = vec3(place, 7.3 * float(seed));
    point.xy += 0.09 * simplex_with_gradient(point * 0.8 + 11.0).xy / 3.0;
    float ridges = crest(point * 0.72);
    float spurs = crest(point * 1.5 + 5.0);
    float forms = ridges * ridges * (0.62 + 0.38 * spurs);

    // A valley runs round the field, and parts its mountains from the ranges beyond.
    vec2 squared = place * place;
    float out_to_walls = sqrt(length(squared));
    float inner = smoothstep(1.02, 0.55, out_to_walls) * (0.3 + 0.7 * smoothstep(1.1, 0.0, length(place - vec2(0.0, -0.25))));
    float outer = smoothstep(1.3, 3.4, length(place)) * smoothstep(1.0, 1.5, out_to_walls);
    return inner * (0.25 * inner + 0.75 * forms) + outer * (0.15 + 0.95 * forms);
}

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
    float rib;     // From -1 in the bed of a gully to 1 on the rib between two.
};

// Erosion without a simulation, after the filters of Clay John, Felix Westin and Rune Skovbo
// Johansen: stripes that run downhill. Each octave runs down the sides of the last, so they branch.
Land landscape(vec2 place, int coarse_octaves, int fine_octaves) {
    const float SPAN = 0.004;
    float form = massif(place);
    vec2 uphill = relief * (vec2(massif(place + vec2(SPAN, 0.0)), massif(place + vec2(0.0, SPAN))) - form) / SPAN;

    Land land = Land(VALLEY_FLOOR + relief * form, 0.0, clamp(3.0 * form - 1.0, -1.0, 1.0));
    float frequency = 5.0, depth = 0.048 * relief * erosion * smoothstep(0.0, 0.35, form);
    // On a crest or in a bed no way is down, so there an octave keeps the value of the last.
    float freedom = ease_out(length(uphill) * 1.6);
    for (int octave = 0; octave < coarse_octaves + fine_octaves; ++octave) {
        vec2 across = vec2(uphill.y, -uphill.x) / max(length(uphill), 1e-6);
        vec2 wave = stripes(place * frequency + 17.3 * float(octave + seed), across);
        // Between a cosine and a zigzag, for straight flanks and sharp ribs.
        land.rib = mix(land.rib, asin(0.97 * wave.x) / asin(0.97), freedom);
        land.height += octave < coarse_octaves ? depth * land.rib : 0.0;
        land.rills += octave < coarse_octaves ? 0.0 : depth * land.rib;

        uphill -= across * clamp(3.0 * wave.y, -1.0, 1.0) * 4.0 * depth * frequency * freedom;
        freedom = ease_out(freedom) * ease_out(1.6 * abs(wave.y));
        frequency *= 2.0;
        depth *= 0.47;
    }
    return land;
}
