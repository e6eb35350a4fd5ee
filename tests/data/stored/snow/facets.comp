#version 450
// A tile of broken stone: each cell of Steven Worley's cellular noise (1996) has a tilt and a tone.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/hash.glsl>
#include "space.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) writeonly uniform image3D facets;

// The tilt and the tone of the cell that holds a point of the unit tile, from -1 to 1.
vec4 facet(vec3 point, int cells) {
    point *= float(cells);
    float nearest = 9.0, second = 9.0;
    uint winner = 0u;
    for (int index = 0; index < 27; ++index) {
        ivec3 cell = ivec3(floor(point)) + ivec3(index % 3, index / 3 % 3, index / 9) - 1;
        uint bits = hash(ivec4((cell + cells) % cells, cells));
        float away = distance(point, vec3(cell) + unit_vec3(bits));
        winner = away < nearest ? bits : winner;
        second = min(second, max(away, nearest));
        nearest = min(nearest, away);
    }
    vec4 luck = 2.0 * vec4(unit_vec3(hash(winner)), unit_float(hash(winner + 1u))) - 1.0;
    // Where two cells are equally near, there is a dark crack.
    float crack = fade_out(0.0, 0.14, second - nearest);
    return vec4(luck.xyz, 0.25 + 0.55 * luck.w - 0.7 * crack);
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID), size = imageSize(facets);
    vec3 point = (vec3(texel) + 0.5) / vec3(size);
    vec4 fine = facet(point, 17), coarse = facet(point + 0.012 * fine.xyz, 8);
    imageStore(facets, texel, 0.5 + 0.5 * (0.62 * coarse + 0.38 * fine));
}
