// The outline of the level, on the globe and on the map.
#include "parameters.glsl"

// `local` is the fragment's point after around_site(), where the level straddles the equator.
vec3 with_marker(vec3 color, vec3 local) {
    vec3 point = normalize(local);
    float half_span = radians(0.5 * level_span);
    // How far the point is beyond the level's sides, and beyond its top and bottom.
    float beyond = max(abs(point.x) * cos(half_span) - point.z * sin(half_span), abs(point.y) - sin(half_span));
    float pixels = abs(beyond) / max(length(vec2(dFdx(beyond), dFdy(beyond))), 1e-7);

    // A dark edge keeps the line visible on ice and on sand.
    color *= mix(0.35, 1.0, smoothstep(1.5, 3.0, pixels));
    return mix(vec3(1.0, 0.25, 0.02), color, smoothstep(0.8, 1.6, pixels));
}
