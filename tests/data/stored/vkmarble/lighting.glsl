// How much of the light each term of the model reflects.
struct Finish {
    float ambient;
    float diffuse;
    float specular;
    float shininess;
};

// Jim Blinn's form (1977) of Bui Tuong Phong's model, under a white point light without
// falloff. Positions and the normal are in eye space, where the camera is the origin.
vec3 blinn_phong(vec3 albedo, Finish finish, vec3 position, vec3 normal, vec3 light_position) {
    vec3 n = normalize(normal);
    vec3 l = normalize(light_position - position);
    vec3 h = normalize(l - normalize(position));

    float facing = max(dot(n, l), 0.0);
    // pow(0, 0) is undefined, so the base stays just above 0.
    float highlight = facing > 0.0 ? pow(max(dot(n, h), 1e-30), finish.shininess) : 0.0;
    return albedo * (finish.ambient + finish.diffuse * facing) + finish.specular * highlight;
}
