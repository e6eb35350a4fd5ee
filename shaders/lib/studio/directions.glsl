// Directions on the sphere, and evenly spread samples.
const float PI = 3.14159265;

// An equirectangular image has +Y along its top, -Z in its middle, and +X to the right of that.
vec2 equirectangular(vec3 direction) {
    float around = atan(direction.x, 1e-12 - direction.z);
    return vec2(0.5 + around / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

vec3 direction_at(vec2 place) {
    float around = 2.0 * PI * (place.x - 0.5), down = PI * place.y;
    return vec3(sin(down) * sin(around), cos(down), -sin(down) * cos(around));
}

// Turns by the golden angle. Samples that each turn so and step outward cover a disc evenly.
vec2 next_spoke(vec2 spoke) {
    return mat2(-0.73736888, 0.67549029, -0.67549029, -0.73736888) * spoke;
}

// The normal of a facet of Bruce Walter's GGX surface (2007), about +Z. `part` of the facets, as
// they are seen from above, are less steep. `alpha` is the square of the roughness.
vec3 ggx_facet(float alpha, float part, vec2 spoke) {
    return normalize(vec3(alpha * sqrt(part / (1.0 - part)) * spoke, 1.0));
}
