// Khronos's PBR Neutral tone curve, by Emmett Lalish (2024). Under white light of strength 1, a
// surface shows its own base colour, as long as no channel of that passes 0.76.

// Fits any amount of light into 0..1 with no change of hue.
vec3 pbr_neutral(vec3 light) {
    const float GLARE = 0.04, KNEE = 0.8 - GLARE, BLEACHING = 0.15;

    // Takes off what any dielectric reflects, and less in the darkest colours.
    light = max(light, 0.0);
    float darkest = min(min(light.r, light.g), min(light.b, 2.0 * GLARE));
    light -= darkest - darkest * darkest / (4.0 * GLARE);

    // Above the knee, the brightest channel bends toward 1 and the colour toward white.
    float peak = max(max(light.r, light.g), max(light.b, KNEE));
    float bent = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(bent), light * (bent / peak), 1.0 / (BLEACHING * (peak - bent) + 1.0));
}
