// From flat images to directions. North is +Y, longitude 0 is +Z, and east of it is +X.
#include <vkmarble/quaternion.glsl>
#include "parameters.glsl"

const float PI = 3.14159265;

vec3 direction_at(float latitude, float longitude) {
    return vec3(cos(latitude) * sin(longitude), sin(latitude), cos(latitude) * cos(longitude));
}

// In each projection `uv` runs from (0, 0) at the top left to (1, 1).
vec3 from_equirectangular(vec2 uv) {
    return direction_at((0.5 - uv.y) * PI, (uv.x - 0.5) * 2.0 * PI);
}

// Mercator keeps angles true by stretching toward the poles. A square of it ends at 85.05 degrees.
vec3 from_mercator(vec2 uv) {
    return direction_at(atan(sinh((0.5 - uv.y) * 2.0 * PI)), (uv.x - 0.5) * 2.0 * PI);
}

// Vulkan orders a cube's faces +X, -X, +Y, -Y, +Z, -Z.
vec3 from_cube_face(int face, vec2 uv) {
    vec2 st = uv * 2.0 - 1.0;
    float side = face % 2 == 0 ? 1.0 : -1.0;
    return normalize(face < 2 ? vec3(side, -st.y, -side * st.x)
                   : face < 4 ? vec3(st.x, side, side * st.y)
                              : vec3(side * st.x, -st.y, side));
}

// The turn that carries latitude 0, longitude 0 to the site, and keeps north up.
vec4 turn_to_site() {
    vec4 northward = quat_from_axis_angle(vec3(-1.0, 0.0, 0.0), radians(site.x));
    vec4 eastward = quat_from_axis_angle(vec3(0.0, 1.0, 0.0), radians(site.y));
    return quat_multiply(eastward, northward);
}

// The level is laid out on the equator, where a square of degrees is nearly a true square, and
// then turned to the site. So the poles and the date line are places like any other.
vec3 from_level(vec2 uv) {
    vec2 angles = (uv - 0.5) * radians(level_span);
    return quat_rotate(turn_to_site(), direction_at(-angles.y, angles.x));
}

// A point as it lies once the site has been turned to the equator.
vec3 around_site(vec3 point) {
    return quat_rotate(quat_inverse(turn_to_site()), point);
}
