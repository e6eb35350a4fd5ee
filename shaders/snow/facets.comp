#version 450
// A tile of broken stone: each cell of Steven Worley's cellular noise (1996) has a tilt and a tone.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/hash.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) writeonly uniform image3D facets;

// The tilt and the tone of the cell that holds a point of the unit tile, from -1 to 1.
vec4 facet(vec3 point, int cells) {
    point *= float(cells);
    float nearest = 9.0;
    uint winner = 0u;
    for (int index = 0; index < 8; ++index) {
        ivec3 cell = ivec3(floor(point - 0.5)) + (ivec3(index) >> ivec3(0, 1, 2) & 1);
        uint bits = hash(ivec4((cell + cells) % cells, cells));
        float away = distance(point, vec3(cell) + 0.1 + 0.8 * unit_vec3(bits));
        winner = away < nearest ? bits : winner;
        nearest = min(nearest, away);
    }
    return 2.0 * vec4(unit_vec3(hash(winner)), unit_float(hash(winner + 1u))) - 1.0;
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID), size = imageSize(facets);
    if (any(greaterThanEqual(texel, size))) return;
    vec3 point = (vec3(texel) + 0.5) / vec3(size);
    vec4 fine = facet(point, 37), middle = facet(point + 0.012 * fine.xyz, 17);
    vec4 coarse = facet(point + 0.025 * middle.xyz, 8);
    imageStore(facets, texel, 0.5 + 0.5 * (0.4 * coarse + 0.33 * middle + 0.27 * fine));
}
