// Sun and sky over a map of heights: how they are baked, and how a pixel reads them.
#include "params.glsl"
#include "space.glsl"

// Heights off the map cast no shadow.
float height_on(sampler2D heights, vec2 place, float reach) {
    return outward(place) < reach ? map_at(heights, place, reach).r : -1.0;
}

// The height up to which a place is in shadow, and how far off the ridge is that casts it. Unlike
// a plain "lit or not", a height is right for every point of a cliff, and under an overhang.
vec2 shadow_over(sampler2D heights, vec2 place, float reach) {
    const int STEPS = 36;
    float first = 3.0 * reach / float(textureSize(heights, 0).x);
    float rise = tan(radians(min(sun_elevation, 89.0)));
    vec2 sunward = vec2(sin(radians(sun_azimuth)), cos(radians(sun_azimuth))), shadow = vec2(-1.0, first);
    for (int index = 0; index < STEPS; ++index) {
        float part = float(index) / float(STEPS), away = first + 1.3 * part * (0.08 + 0.92 * part);
        float height = height_on(heights, place + away * sunward, reach) - away * rise;
        shadow = height > shadow.x ? vec2(height, away) : shadow;
    }
    return shadow;
}

// The share of the sky that the horizon leaves open.
float sky_over(sampler2D heights, vec2 place, float reach) {
    const int DIRECTIONS = 6;
    float height = map_at(heights, place, reach).r, open = 0.0;
    for (int direction = 0; direction < DIRECTIONS; ++direction) {
        float steepest = 0.0, away = 5.0 * reach / float(textureSize(heights, 0).x);
        for (int index = 0; index < 3; ++index, away *= 3.5) {
            float angle = radians(360.0) * (float(direction) + 0.3 * float(index)) / float(DIRECTIONS);
            float there = height_on(heights, place + away * vec2(cos(angle), sin(angle)), reach);
            steepest = max(steepest, (there - height) / away);
        }
        open += 1.0 - steepest * inversesqrt(1.0 + steepest * steepest);
    }
    return open / float(DIRECTIONS);
}

vec4 bake_light(sampler2D heights, vec2 place, float reach) {
    return vec4(shadow_over(heights, place, reach), sky_over(heights, place, reach), 0.0);
}

// How much of the sun and of the sky a point sees. The farther the ridge, the softer its shadow.
vec2 sun_and_sky(sampler2D light, vec3 position, float reach) {
    vec3 baked = map_at(light, position.xz, reach).xyz;
    float blur = 0.5 * radians(sun_size) * baked.y + reach / float(textureSize(light, 0).x);
    return vec2(smoothstep(-blur, blur, position.y - baked.x), baked.z);
}
