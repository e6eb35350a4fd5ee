// A fragment shader that includes this defines `Material material(Point point)`. With no `main`,
// the studio lights it. With or without one, `vkmarble export` bakes it to textures.
#ifndef VKMARBLE_MATERIAL
#define VKMARBLE_MATERIAL

// A place on a surface, in model space.
struct Point {
    vec3 position;
    vec3 normal;      // Of length 1.
    vec2 uv;          // The mesh's own, with v down.
    vec4 color;       // The vertex colour, linear. White if the mesh has none.
    float footprint;  // The width of one sample. Finer detail would alias.
};

// The fields mean what they do in glTF. Colours are linear.
struct Material {
    vec3 base_color;
    float roughness;
    float metallic;
    float height;        // Along the normal, in model units. It tilts the normal, and moves nothing.
    vec3 emission;
    float occlusion;     // How much of the surrounding light gets here.
    float clear_coat;    // A smooth varnish over the rest.
    float translucency;  // How far light soaks in, from 0 to 1. Only the studio shows it.
    float alpha;         // For a draw with `blend = "alpha"`.
};

// Grey, rough and not metal.
Material default_material() {
    return Material(vec3(0.5), 0.8, 0.0, 0.0, vec3(0.0), 1.0, 0.0, 0.0, 1.0);
}

#endif
