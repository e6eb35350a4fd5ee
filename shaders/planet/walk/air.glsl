// The sky over the level, and the haze. Points and directions are in model space.
#include <vkmarble/frame.glsl>
#include "../level.glsl"

vec3 eye_in_model() {
    return frame.eye * mat3(frame.model);
}

float cells_away(vec3 point) {
    return distance(point, eye_in_model()) * (0.5 * CELLS);
}

vec3 haze_color(vec3 ray) {
    float sunward = 0.5 + 0.5 * dot(ray, LEVEL_SUN);
    return vec3(0.52, 0.66, 0.84) + vec3(0.4, 0.26, 0.08) * sunward * sunward * sunward;
}

vec3 sky_color(vec3 ray) {
    return mix(vec3(0.09, 0.24, 0.62), haze_color(ray), exp(-4.0 * max(ray.y, 0.0)));
}

// On foot the eye has got used to the light, and sees more in the shade.
vec3 near_light(vec3 normal, float sun, float sky) {
    return 1.1 * level_light(normal, sun, 1.35 * sky);
}

// Sunlit snow stays short of white, so that it keeps its shape.
vec3 with_shoulder(vec3 light) {
    vec3 over = max(light - 0.55, 0.0);
    return light - over + over / (1.0 + over / 0.45);
}

vec3 through_haze(vec3 light, vec3 point) {
    return mix(haze_color(normalize(point - eye_in_model())), with_shoulder(light), exp(-0.0006 * cells_away(point)));
}
