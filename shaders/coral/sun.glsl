// Toward the sun.
const vec3 SUN = normalize(vec3(-0.66, 0.68, 0.36));

// A point as the sun sees it: x and y from -1 to 1 across the shadow map, and a depth from 0 to 1.
vec3 from_sun(vec3 point) {
    const vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), SUN));
    return point * mat3(right, cross(right, SUN), -SUN) / vec3(1.6, 1.6, 6.0) + vec3(0.0, 0.0, 0.5);
}
