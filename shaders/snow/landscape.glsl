// The lie of the land: ridges and valleys, with gullies cut into their sides.
#include <vkmarble/simplex.glsl>
#include "params.glsl"
#include "space.glsl"

const float TURN = 6.2831853;

// The main ridge, a horseshoe round a valley: x, height from 0 to 1, and z of each top and col.
const vec3 RIDGE[] = {
    vec3(-0.52, 0.30, 0.55), vec3(-0.46, 0.56, 0.16), vec3(-0.52, 0.54, -0.06), vec3(-0.44, 0.80, -0.32),
    vec3(-0.22, 0.68, -0.36), vec3(0.06, 1.07, -0.28), vec3(0.30, 0.66, -0.40), vec3(0.50, 0.76, -0.30),
    vec3(0.56, 0.44, 0.04), vec3(0.58, 0.46, 0.24), vec3(0.60, 0.22, 0.60),
};

// Gullies follow the slope, so they would tear along the crease that max() leaves.
float smooth_max(float a, float b) {
    float width = 0.06 * (a + b), overlap = max(width - abs(a - b), 0.0);
    return max(a, b) + 0.25 * overlap * overlap / max(width, 1e-9);
}

// The ground falls away from the nearest part of the ridge.
float horseshoe(vec2 place) {
    float form = 0.0;
    for (int index = 1; index < RIDGE.length(); ++index) {
        vec3 from = RIDGE[index - 1], along = RIDGE[index] - from;
        vec3 top = from + along * clamp(dot(place - from.xz, along.xz) / dot(along.xz, along.xz), 0.0, 1.0);
        vec2 away = place - top.xz;
        // Steep at the top and gentle at the foot, as ice leaves a valley.
        float rest = max(1.0 - sqrt(dot(away, away) + 3e-4) / (0.36 + 0.56 * top.y), 0.0);
        form = smooth_max(form, top.y * rest * sqrt(rest));
    }
    return form;
}

// A shelf hangs below the left col: high and gentle ground, where a snowfield can gather.
float shelf(vec2 place) {
    return (0.5 - 0.75 * place.y) * fade_out(0.13, 0.5, distance(place, vec2(-0.24, -0.12))) * smoothstep(-0.6, -0.2, place.y);
}

// Sharp crests where the noise is 0. The root rounds their very tips, so the slope has no jump.
float crest(vec3 point) {
    float noise = simplex(point);
    return 1.0 - sqrt(noise * noise + 0.002);
}

// The large forms, from 0 in the valleys to about 1 on the summits.
float massif(vec2 place) {
    vec3 point = vec3(place, 7.3 * float(seed));
    vec4 swell = simplex_with_gradient(point * 0.7 + 11.0);
    float ridges = crest(point * 0.42), spurs = crest(point * 1.5 + 5.0);
    vec2 bent = place + 0.025 * swell.xy;
    float inner = smooth_max(horseshoe(bent) * (0.8 + 0.2 * spurs), shelf(bent)) + 0.07 * spurs * spurs;
    float outer = ridges * ridges * (0.8 + 0.5 * swell.w) + 0.2 * spurs * (0.5 + ridges);

    // A valley runs round the field, and parts its mountains from the ranges beyond.
    float outward = sqrt(length(place * place));
    return inner * fade_out(0.66, 1.0, outward + 0.06 * (1.0 - spurs))
         + outer * smoothstep(0.6, 3.4, length(place)) * smoothstep(1.0, 1.5, max(abs(place.x), abs(place.y)));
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
    float rib;     // From about -1 in the bed of a gully to 1 on the rib between two.
};

// Erosion without a simulation, after the filters of Clay John, Felix Westin and Rune Skovbo
// Johansen: stripes that run downhill. Each octave runs down the sides of the last, so they branch.
Land landscape(vec2 place, int coarse_octaves, int fine_octaves) {
    const float SPAN = 0.004;
    float form = massif(place);
    vec2 uphill = relief * (vec2(massif(place + vec2(SPAN, 0.0)), massif(place + vec2(0.0, SPAN))) - form) / SPAN;

    Land land = Land(VALLEY_FLOOR + relief * form, 0.0, 0.0);
    // Where the land is level, it is a valley if it is low and a summit if it is high.
    float rib = min(2.0 * form - 0.7, 0.05) + 0.45 * smoothstep(0.75, 1.0, form);
    float frequency = 3.6, depth = 0.058 * relief * erosion * smoothstep(-0.08, 0.4, form) * min(form * 30.0, 1.0);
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
