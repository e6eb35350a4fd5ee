// Rotations as William Rowan Hamilton's unit quaternions (1843). A turn by an angle about an axis
// is vec4(axis * sin(angle / 2), cos(angle / 2)). Angles are radians, by the right-hand rule.

const vec4 QUAT_IDENTITY = vec4(0.0, 0.0, 0.0, 1.0);

// `axis` has length 1.
vec4 quat_from_axis_angle(vec3 axis, float angle) {
    return vec4(axis * sin(0.5 * angle), cos(0.5 * angle));
}

// The turn `first`, and then `second`: the same order as a product of matrices.
vec4 quat_multiply(vec4 second, vec4 first) {
    return vec4(second.w * first.xyz + first.w * second.xyz + cross(second.xyz, first.xyz),
                second.w * first.w - dot(second.xyz, first.xyz));
}

// The turn that undoes `turn`.
vec4 quat_inverse(vec4 turn) {
    return vec4(-turn.xyz, turn.w);
}

// turn * vector * inverse(turn), multiplied out.
vec3 quat_rotate(vec4 turn, vec3 vector) {
    vec3 sideways = 2.0 * cross(turn.xyz, vector);
    return vector + turn.w * sideways + cross(turn.xyz, sideways);
}

// The shortest turn from one unit vector to another.
vec4 quat_between(vec3 from, vec3 to) {
    // The cross and the dot product with the halfway vector hold the half angle's sine and cosine.
    vec3 halfway = from + to;
    // Between opposites, any direction at a right angle is halfway.
    if (dot(halfway, halfway) < 1e-8) {
        halfway = cross(from, abs(from.x) < 0.5 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0));
    }
    return normalize(vec4(cross(from, halfway), dot(from, halfway)));
}

// Ken Shoemake's spherical interpolation (1985): from one turn to another, at a steady speed.
vec4 quat_slerp(vec4 from, vec4 to, float part) {
    // q and -q are the same turn. The nearer of the two gives the short way round.
    to = dot(from, to) < 0.0 ? -to : to;
    // Unlike acos of the dot product, this is accurate for small angles.
    float angle = max(2.0 * atan(length(to - from), length(to + from)), 1e-3);
    return normalize(from * sin((1.0 - part) * angle) + to * sin(part * angle));
}
