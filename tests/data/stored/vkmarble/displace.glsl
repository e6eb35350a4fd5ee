// Moving a surface leaves its old normal wrong. To find the new one, move two neighbours of the
// vertex as well, a small step along each tangent, and take the normal of the three points.

// Two unit tangents and the unit `normal`, at right angles and right-handed. It needs no UVs and
// has no direction in which it fails (Duff and others, "Building an Orthonormal Basis,
// Revisited", 2017).
mat3 tangent_frame(vec3 normal) {
    // The frame turns the nearer pole onto the normal, so the divisor is at least 1.
    float pole = normal.z < 0.0 ? -1.0 : 1.0;
    vec3 halfway = normal + vec3(0.0, 0.0, pole);
    vec3 tangent = vec3(1.0, 0.0, 0.0) - halfway * normal.x / (1.0 + abs(normal.z));
    return mat3(tangent, cross(normal, tangent), normal);
}

// The normal at `point`, given where its neighbours along the tangent and the bitangent went.
// If the three have come into line, it is `fallback`.
vec3 normal_through(vec3 point, vec3 along_tangent, vec3 along_bitangent, vec3 fallback) {
    vec3 across = cross(along_tangent - point, along_bitangent - point);
    return dot(across, across) > 1e-30 ? normalize(across) : fallback;
}
