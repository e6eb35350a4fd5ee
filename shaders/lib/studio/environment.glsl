// Reads the environment, turned by `studio_turn`.
#include <vkmarble/studio/directions.glsl>
#include <vkmarble/studio/parameters.glsl>

uniform sampler2D studio_environment;

// The mean light about a direction, over about `angle` radians.
vec3 environment(vec3 direction, float angle) {
    vec2 place = equirectangular(direction);
    place.x = fract(place.x + studio_turn / 360.0);
    // A level of fewer than eight rows no longer tells the poles from the rest.
    float rows = float(textureSize(studio_environment, 0).y);
    float level = max(log2(rows * min(angle / PI, 0.125)), 0.0);
    // The image repeats, and the sky must not blend with the ground.
    float margin = min(0.5 * exp2(ceil(level)) / rows, 0.5);
    place.y = clamp(place.y, margin, 1.0 - margin);
    vec3 light = textureLod(studio_environment, place, level).rgb;
    return clamp(mix(light, vec3(0.0), isnan(light)), 0.0, 1e9);
}
