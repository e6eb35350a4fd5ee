#version 450
// How good a place is to start a walk from, and the heading there, which is toward the summit.
// The best is on an open bank, with water ahead and the summit in sight beyond it.
#include "../texels.glsl"
#include "../objects.glsl"
#include "../stage.glsl"

layout(binding = 2, rg32f) uniform writeonly image2D starts;
layout(binding = 3) uniform sampler2D terrain;
layout(binding = 4) uniform sampler2D water;
layout(binding = 5) uniform sampler3D placement;

const float EYE_HEIGHT = 1.75;

// How much of the view the nearest plants and rocks would fill.
float clutter(vec2 here, vec2 ahead) {
    const int SIDE = 26;
    ivec2 cells = textureSize(placement, 0).xy, first = ivec2((here + 9.0 * ahead) / CELLS * cells) - SIDE / 2;
    float sum = 0.0;
    for (int z = 0; z < SIDE; ++z) {
        for (int x = 0; x < SIDE; ++x) {
            vec4 object = texelFetch(placement, ivec3(clamp(first + ivec2(x, z), ivec2(0), cells - 1), 0), 0);
            vec2 offset = object.xz - here;
            float size = object.w == NOTHING ? 0.0 : object.w < CACTUS ? 30.0 : 3.0, squared = dot(offset, offset) + 0.1;
            sum += size / squared * mix(0.15, 1.0, smoothstep(0.6, 0.95, dot(offset, ahead) * inversesqrt(squared)));
        }
    }
    return sum;
}

// Along one ray: the angle that water fills, and the slope up to the nearer ground's skyline.
vec2 sight(vec2 here, vec2 ray, float eye) {
    float horizon = -0.45, wet = 0.0;
    for (float away = 4.0; away < 110.0; away *= 1.12) {
        float ground = nearest(terrain, here + away * ray).x, level = nearest(water, here + away * ray).x;
        float slope = (max(ground, level) * cells_per_height() - eye) / away;
        // A river or a lake counts for more than the sea.
        if (level > ground) wet += clamp(slope - horizon, 0.0, 0.15 / sqrt(away)) * (level > sea_level ? 1.0 : 0.25);
        horizon = max(horizon, slope);
    }
    return vec2(wet, horizon);
}

void main() {
    vec2 here = cell_corner(imageSize(starts)) * CELLS;
    vec4 extent = texelFetch(bounds, ivec2(0), 0);
    vec2 to_summit = extent.zw - here + vec2(0.5, 0.0), ahead = normalize(to_summit), aside = vec2(ahead.y, -ahead.x);
    float ground = nearest(terrain, here).x, eye = ground * cells_per_height() + EYE_HEIGHT;
    vec2 middle = sight(here, ahead, eye), sides = sight(here, ahead + 0.4 * aside, eye) + sight(here, ahead - 0.4 * aside, eye);
    float summit = (extent.y * cells_per_height() - eye) / length(to_summit);

    float appeal = 4.0 * sqrt(middle.x + sides.x) + 5.0 * min(summit - middle.y, 0.3) - 2.0 * clutter(here, ahead);
    appeal += 3.0 * normal_of(terrain, here, 2.0).y - 0.05 * max(length(here - 0.5 * CELLS) - 0.42 * CELLS, 0.0);
    // The sun should be to one side, and a little behind.
    appeal -= 0.7 * abs(ahead.x - 0.45);
    if (nearest(water, here).x > ground - 0.2 / cells_per_height()) appeal -= 100.0;
    imageStore(starts, texel(), vec4(appeal, degrees(atan(ahead.x, -ahead.y)), 0.0, 0.0));
}
