// The light on the globe. The sun is fixed in eye space, so the side that faces the user is day.
const vec3 SUN = normalize(vec3(-0.62, 0.42, 0.66));
const vec3 AIR_COLOR = vec3(0.16, 0.4, 1.0);

// How brightly the air glows above the point with this normal. It reaches a little into the night.
float daylight(vec3 normal) {
    return 0.03 + smoothstep(-0.35, 0.6, dot(normal, SUN));
}
