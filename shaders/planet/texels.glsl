// What the compute shaders share: each invocation bakes one texel.
#include "level.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

ivec2 texel() {
    return ivec2(gl_GlobalInvocationID.xy);
}

// A map's texels are areas, and each is sampled at its centre.
vec2 texel_centre(ivec2 size) {
    return (vec2(texel()) + 0.5) / vec2(size);
}

// A level's texels are the corners of its cells, so the first and the last lie on its edges.
vec2 cell_corner(ivec2 size) {
    return vec2(texel()) / vec2(max(size - 1, 1));
}
