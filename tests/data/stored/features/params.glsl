layout(push_constant) uniform Params {
    float tiles;    // @range(1, 4) @default(1)
    vec3 tint;      // @color @default(0.6, 0.8, 1)
    float opacity;  // @default(0.4)
    float time;
};
