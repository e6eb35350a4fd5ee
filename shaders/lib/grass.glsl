// Grass around a walker, for the vertex shader of a `screen` mesh with `count = 39200`. Each copy
// is a blade. They stand on two lattices, a close one and a wide one, and stay put as the eye moves.
// Lengths are in metres.
#include <vkmarble/frame.glsl>
#include <vkmarble/hash.glsl>

// Of each lattice.
const int GRASS_SIDE = 140;

struct Blade {
    vec2 root;    // Its x and z.
    vec3 normal;
    vec3 tint;    // What to multiply the ground's colour by, at this vertex.
    vec2 across;  // From its root to one corner.
    vec3 tip;
    float need;   // How lush the ground must be for it to grow.
};

Blade blade_near(vec2 eye) {
    int lattice = gl_InstanceIndex / (GRASS_SIDE * GRASS_SIDE), index = gl_InstanceIndex % (GRASS_SIDE * GRASS_SIDE);
    float gap = lattice == 0 ? 0.055 : 0.17, reach = 0.5 * GRASS_SIDE * gap;
    // The lattices lie mostly ahead of the eye, which is where they are seen.
    vec2 right = normalize(transpose(mat3(frame.model))[0].xz), centre = eye + 0.7 * reach * vec2(right.y, -right.x);
    ivec2 spot = ivec2(floor(centre / gap)) + ivec2(index % GRASS_SIDE, index / GRASS_SIDE) - GRASS_SIDE / 2;
    uint bits = hash(ivec3(spot, lattice));
    vec3 luck = unit_vec3(bits), shape = unit_vec3(hash(bits));

    Blade blade;
    blade.root = (vec2(spot) + 2.0 * luck.xy) * gap;
    float fade = 1.0 - smoothstep(0.6, 0.97, distance(blade.root, centre) / reach);
    vec2 way = vec2(cos(6.3 * shape.y), sin(6.3 * shape.y));
    blade.normal = normalize(vec3(0.3 * way.x, 1.0, 0.3 * way.y));
    blade.tint = gl_VertexIndex == 0 ? mix(vec3(0.95, 1.2, 0.8), vec3(1.6, 1.45, 0.95), luck.z * luck.z) : vec3(0.55, 0.65, 0.5);
    blade.across = (0.008 + 0.07 * gap) * min(3.0 * fade, 1.0) * way;
    blade.tip = fade * mix(0.1, 0.38, shape.x * shape.x) * vec3((shape.z - 0.3) * way.y, 1.0, (0.3 - shape.z) * way.x);
    blade.need = 0.3 + 0.3 * luck.z;
    return blade;
}

// From the ground at the root to this vertex. `lushness` is 0 on bare ground, and 1 in a meadow.
vec3 blade_vertex(Blade blade, float lushness) {
    float growth = smoothstep(0.0, 0.4, lushness - blade.need);
    vec2 corner = blade.across * (2 * gl_VertexIndex - 3) * min(3.0 * growth, 1.0);
    return gl_VertexIndex == 0 ? growth * blade.tip : vec3(corner.x, -0.03, corner.y);
}
