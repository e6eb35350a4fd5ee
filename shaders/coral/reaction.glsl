// The reaction of Peter Gray and Stephen Scott (1984), whose patterns John Pearson mapped (1993).
// A texel holds food in x and polyps in y. Polyps turn food into more polyps, and both spread.
#include "boulder.glsl"

const vec2 BARE = vec2(1.0, 0.0);

vec2 fetch(sampler2D state, ivec2 texel) {
    return texelFetch(state, clamp(texel, ivec2(0), textureSize(state, 0) - 1), 0).xy;
}

// What a texel holds one step later.
vec2 react(sampler2D state, ivec2 texel, float feed, float kill) {
    vec2 here = fetch(state, texel);
    vec2 sides = fetch(state, texel + ivec2(1, 0)) + fetch(state, texel - ivec2(1, 0))
               + fetch(state, texel + ivec2(0, 1)) + fetch(state, texel - ivec2(0, 1));
    // Without the corners, ridges would line up with the image's rows.
    vec2 corners = fetch(state, texel + ivec2(1, 1)) + fetch(state, texel - ivec2(1, 1))
                 + fetch(state, texel + ivec2(1, -1)) + fetch(state, texel - ivec2(1, -1));
    vec2 laplacian = 0.2 * sides + 0.05 * corners - here;

    // Texels are smaller toward the sand. Spreading over more of them keeps the ridges nearly as wide.
    float up = direction_at((vec2(texel) + 0.5) / vec2(textureSize(state, 0))).y;
    float spread = 0.52 / (1.0 + up);
    // A longer step would overshoot, and the values would blow up.
    float delta = min(1.0 / spread, 2.0);

    float eaten = here.x * here.y * here.y;
    vec2 reaction = vec2(feed * (1.0 - here.x) - eaten, eaten - (feed + kill) * here.y);
    return clamp(here + delta * (spread * vec2(1.0, 0.5) * laplacian + reaction), 0.0, 1.0);
}
