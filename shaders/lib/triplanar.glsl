// Puts a 2D image on a surface that has no UVs, by projecting it along the three axes.

// Each axis's share, adding up to 1. More `sharpness` narrows the blends; 4 suits most images.
vec3 triplanar_weights(vec3 normal, float sharpness) {
    vec3 facing = abs(normal);
    vec3 weights = pow(max(facing / max(facing.x, max(facing.y, facing.z)), 1e-6), vec3(sharpness));
    return weights / (weights.x + weights.y + weights.z);
}

// The image covers one unit. It is upright on the four sides, and mirrored on none of the six.
vec4 triplanar(sampler2D image, vec3 position, vec3 normal, float sharpness) {
    vec3 weights = triplanar_weights(normal, sharpness);
    vec3 side = mix(vec3(1.0), vec3(-1.0), lessThan(normal, vec3(0.0)));
    return weights.x * texture(image, vec2(-side.x * position.z, -position.y))
         + weights.y * texture(image, vec2(position.x, side.y * position.z))
         + weights.z * texture(image, vec2(side.z * position.x, -position.y));
}
