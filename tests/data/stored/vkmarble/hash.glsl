// Random numbers that depend on their argument alone. They use integers only, because a hash
// built on sin() gives different values on different GPUs.

// Scrambles the bits, so that flipping any one of them flips about half of the result's. Each
// multiplication carries low bits upward and each shift brings high bits back down. The constants
// are those of Chris Wellons's lowbias32 (2018). The first line keeps 0 from mapping to itself.
uint hash(uint bits) {
    bits += 0x9e3779b9u;
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return bits ^ (bits >> 16);
}

// A point of a lattice. A large odd factor for each axis keeps nearby points apart.
uint hash(ivec4 point) {
    uvec4 spread = uvec4(point) * uvec4(0xdb4f0b91u, 0xbbe05633u, 0xa0f2ec75u, 0x89e18285u);
    return hash(spread.x + spread.y + spread.z + spread.w);
}

uint hash(ivec3 point) {
    return hash(ivec4(point, 0));
}

uint hash(ivec2 point) {
    return hash(ivec4(point, 0, 0));
}

// A hash as a number from 0 up to, but never reaching, 1. A float holds 24 bits exactly.
float unit_float(uint bits) {
    return float(bits >> 8) / 16777216.0;
}

// A hash as three such numbers, of 10 bits each.
vec3 unit_vec3(uint bits) {
    return vec3((uvec3(bits) >> uvec3(22, 12, 2)) & 1023u) / 1024.0;
}

// A hash as a vector of length 1. Each shift moves other bits to the top of a signed integer, and
// the bit that is set keeps the vector from being zero.
vec3 unit_direction3(uint bits) {
    return normalize(vec3(ivec3(uvec3(bits | 1u) << uvec3(0, 10, 20))));
}

vec4 unit_direction4(uint bits) {
    return normalize(vec4(ivec4(uvec4(bits | 1u) << uvec4(0, 8, 16, 24))));
}
