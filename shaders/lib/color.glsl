// Shaders compute with linear light. The host encodes their result to sRGB.

// The transfer functions of IEC 61966-2-1.
vec3 srgb_to_linear(vec3 srgb) {
    vec3 curve = pow((max(srgb, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(curve, srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 linear) {
    vec3 curve = 1.055 * pow(max(linear, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, linear * 12.92, lessThanEqual(linear, vec3(0.0031308)));
}
