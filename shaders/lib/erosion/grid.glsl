// What every step of the erosion knows: its settings, and the grid of this size.
#include <vkmarble/hash.glsl>
#include <vkmarble/erosion/node.glsl>

layout(binding = 61) uniform sampler2D previous_worn;
layout(binding = 62) uniform usampler2D previous_drainage;
layout(binding = 63, rgba32f) uniform writeonly image2D worn;

struct Erosion {
    float amount;            // 1 is usual, and 0 leaves the heights as they are.
    vec2 cells;              // Along each side of the map: the `size` in scene.toml, less 1.
    float cells_per_height;  // How many cells tall a height of 1 is.
    float sea_level;
    float rain;              // At this node, from 0 to 1, as `drain` is given it.
};

// The least slope of a stream. On the planet that is about one step of a 16-bit file in a cell.
const float LEAST_SLOPE = 0.005;

// The cells between two nodes. It halves with each size, and is exact, which `exp2` need not be.
float spacing_of(Erosion erosion) {
    return ldexp(1.0, int(round(log2(erosion.cells.x / max(imageSize(worn).x - 1, 1)))));
}

// The height that a slope of 1 climbs from one node to the next.
float rise_of(Erosion erosion) {
    return spacing_of(erosion) / erosion.cells_per_height;
}

float unworn_at(sampler2D heights, Erosion erosion, ivec2 texel) {
    vec2 size = vec2(textureSize(heights, 0));
    vec2 part = clamp(vec2(texel) * spacing_of(erosion) / erosion.cells, 0.0, 1.0);
    return textureLod(heights, (part * (size - 1.0) + 0.5) / size, 0.0).x;
}

// The slope of the country around a node, before any wear.
float steepness_at(sampler2D heights, Erosion erosion, ivec2 texel) {
    int reach = int(max(8.0 / spacing_of(erosion), 1.0));
    float here = unworn_at(heights, erosion, texel);
    vec4 sides = vec4(unworn_at(heights, erosion, texel - ivec2(reach, 0)), unworn_at(heights, erosion, texel + ivec2(reach, 0)),
                      unworn_at(heights, erosion, texel - ivec2(0, reach)), unworn_at(heights, erosion, texel + ivec2(0, reach)));
    return length(sides - here) * sqrt(0.5) / (reach * rise_of(erosion));
}

// The water that runs through a node, as so many cells under full rain.
float flow_at(Erosion erosion, ivec2 texel) {
    vec2 cells = vec2(imageSize(worn)) * spacing_of(erosion);
    return drained_share(previous_drainage, texel) * cells.x * cells.y;
}

// Random bits, which stay the same through the rounds of one size.
uint luck_at(Erosion erosion, ivec2 texel) {
    return hash(ivec3(texel, 64.0 * spacing_of(erosion)));
}

bool is_on_edge(ivec2 texel) {
    return any(equal(texel, ivec2(0))) || any(equal(texel, imageSize(worn) - 1));
}
