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

// A colour written as on the web, such as 0xff8800, in linear light.
vec3 hex_color(uint rgb) {
    return srgb_to_linear(vec3((uvec3(rgb) >> uvec3(16, 8, 0)) & 255u) / 255.0);
}

// How bright a linear colour looks, with the weights of ITU-R BT.709.
float luminance(vec3 linear) {
    return dot(linear, vec3(0.2126, 0.7152, 0.0722));
}

// Alvy Ray Smith's hexcone (1978). Hue is in turns: 0 is red, 1/3 green and 2/3 blue.
// The result is sRGB, as in a colour picker.
vec3 hsv_to_srgb(vec3 hsv) {
    // A primary is full within a sixth of a turn of its own hue, and absent beyond a third.
    vec3 turns_away = abs(fract(hsv.x - vec3(0.0, 1.0, 2.0) / 3.0 + 0.5) - 0.5);
    vec3 pure = clamp(2.0 - 6.0 * turns_away, 0.0, 1.0);
    return hsv.z * mix(vec3(1.0), pure, hsv.y);
}

// Fits any amount of light into 0..1 as film does, so that highlights fade to white and do not
// clip. This is Krzysztof Narkowicz's fit (2016) to the ACES curve.
vec3 tone_map(vec3 light) {
    light = max(light, 0.0);
    return min(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 1.0);
}
