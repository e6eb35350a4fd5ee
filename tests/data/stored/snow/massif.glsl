// The large forms of the land: the ridges and valleys before any gully is cut.
#include <vkmarble/simplex.glsl>
#include "params.glsl"
#include "space.glsl"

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
    float within = fade_out(0.13, 0.5, distance(place, vec2(-0.24, -0.12)));
    return (0.5 - 0.75 * place.y) * within * smoothstep(-0.6, -0.2, place.y);
}

// Sharp crests where the noise is 0. The root rounds their very tips, so the slope has no jump.
float crest(vec3 point) {
    float noise = simplex(point);
    return 1.0 - sqrt(noise * noise + 0.002);
}

// From 0 in the valleys to about 1 on the summits.
float massif(vec2 place) {
    vec3 point = vec3(place, 7.3 * float(seed));
    vec4 swell = simplex_with_gradient(point * 0.7 + 11.0);
    float ridges = crest(point * 0.42), spurs = crest(point * 1.5 + 5.0);
    vec2 bent = place + 0.025 * swell.xy;
    float inner = smooth_max(horseshoe(bent) * (0.8 + 0.2 * spurs), shelf(bent)) + 0.07 * spurs * spurs;
    float outer = ridges * ridges * (0.8 + 0.5 * swell.w) + 0.2 * spurs * (0.5 + ridges);

    // A valley runs round the field, and parts its mountains from the ranges beyond.
    float rounded_square = sqrt(length(place * place));
    return inner * fade_out(0.66, 1.0, rounded_square + 0.06 * (1.0 - spurs))
         + outer * smoothstep(0.6, 3.4, length(place)) * smoothstep(1.0, 1.5, outward(place));
}
