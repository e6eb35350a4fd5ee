// Colour ramps. The colours are evenly spread from 0 to 1, and the end ones hold beyond that.

// One more stop of a ramp with places of your own: `color` at `from` goes to `next` at `to`.
vec3 ramp_stop(vec3 color, vec3 next, float from, float to, float x) {
    return mix(color, next, clamp((x - from) / max(to - from, 1e-9), 0.0, 1.0));
}

vec3 color_ramp(float x, vec3 a, vec3 b) {
    return ramp_stop(a, b, 0.0, 1.0, x);
}

vec3 color_ramp(float x, vec3 a, vec3 b, vec3 c) {
    return ramp_stop(color_ramp(2.0 * x, a, b), c, 0.5, 1.0, x);
}

vec3 color_ramp(float x, vec3 a, vec3 b, vec3 c, vec3 d) {
    return ramp_stop(color_ramp(1.5 * x, a, b, c), d, 2.0 / 3.0, 1.0, x);
}

vec3 color_ramp(float x, vec3 a, vec3 b, vec3 c, vec3 d, vec3 e) {
    return ramp_stop(color_ramp(4.0 / 3.0 * x, a, b, c, d), e, 0.75, 1.0, x);
}
