// The sun, the sky and the haze. Directions are in model space, so the sun turns with the land.
#include <vkmarble/color.glsl>
#include "params.glsl"
#include "space.glsl"

const vec3 ZENITH = vec3(0.06, 0.21, 0.66);
const vec3 HORIZON = vec3(0.72, 0.95, 1.3);

vec3 sun_direction() {
    float azimuth = radians(sun_azimuth), elevation = radians(sun_elevation);
    return vec3(sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation));
}

// A low sun shines through more air, which scatters its blue away.
vec3 sun_color() {
    float extra_air = 1.0 / (max(sun_direction().y, 0.0) + 0.04) - 1.0;
    return 2.5 * exp(-extra_air * vec3(0.02, 0.115, 0.25));
}

// The sky dims at dusk.
float daylight() {
    return mix(0.35, 1.0, smoothstep(0.0, 0.35, sun_direction().y));
}

// The light that the air sends along a level ray: brighter and warmer towards the sun.
vec3 haze_color(vec3 ray) {
    float sunward = 0.5 + 0.5 * dot(ray, sun_direction());
    sunward *= sunward;
    return daylight() * HORIZON + 0.22 * sunward * sunward * sun_color();
}

vec3 sky_color(vec3 ray) {
    return mix(daylight() * ZENITH, haze_color(ray), exp(-6.0 * max(ray.y, 0.0)));
}

// `light` from `position`, as it arrives at `eye`. The air thins exponentially with height, so
// its mean density along a ray has a closed form.
vec3 through_haze(vec3 light, vec3 position, vec3 eye) {
    const float THINNING = 4.0;
    float low = max(min(position.y, eye.y) - VALLEY_FLOOR, 0.0);
    float rise = max(THINNING * abs(position.y - eye.y), 1e-3);
    float density = exp(-THINNING * low) * (1.0 - exp(-rise)) / rise;
    float away = distance(position, eye);
    vec3 clear = exp(-haze * density * away * (0.15 + 0.4 * away) * vec3(0.2, 0.27, 0.4));
    return mix(haze_color((position - eye) / away), light, clear);
}

// From light to the picture. Snow in full sun stays short of white, so that it keeps its shape.
vec3 develop(vec3 light) {
    return tone_map(0.53 * exposure * light);
}
