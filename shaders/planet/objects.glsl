// The kinds of object, numbered as `meshes` lists them in scene.toml.
#include <vkmarble/color.glsl>
#include <vkmarble/hash.glsl>

const int NOTHING = 0, CONIFER = 1, BROADLEAF = 2, PALM = 3, ACACIA = 4, CACTUS = 5, BUSH = 6, ROCK = 7;

const vec3 BARK = vec3(0.147, 0.093, 0.05);

bool is_tree(int kind) {
    return kind >= CONIFER && kind <= ACACIA;
}

// Three numbers from 0 to 1, which make a placed object unlike its neighbours.
vec3 quirks_of(vec4 placement) {
    return unit_vec3(hash(ivec3(placement.xzw)));
}

// Every mesh is fitted into a sphere, and this is that sphere's radius in cells.
float object_size(int kind, vec3 quirks) {
    float usual = is_tree(kind) ? 4.6 : kind == CACTUS ? 3.4 : kind == BUSH ? 1.5 : 1.8;
    return usual * mix(0.7, 1.25, quirks.x);
}

vec3 object_color(int kind, vec3 quirks) {
    return kind == CONIFER   ? mix(hex_color(0x1f4a34), hex_color(0x3d6a3c), quirks.y)
         : kind == BROADLEAF ? mix(hex_color(0x35702c), hex_color(0x7fa034), quirks.y * quirks.y)
         : kind == PALM      ? mix(hex_color(0x3c8a34), hex_color(0x74a83a), quirks.y)
         : kind == ACACIA    ? mix(hex_color(0x566e2c), hex_color(0x7c8a38), quirks.y)
         : kind == CACTUS    ? mix(hex_color(0x467a48), hex_color(0x6a9450), quirks.y)
         : kind == BUSH      ? mix(hex_color(0x3f6a2e), hex_color(0x748440), quirks.y)
                             : mix(hex_color(0x77726e), hex_color(0xa8a094), quirks.y);
}
