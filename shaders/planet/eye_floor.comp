#version 450
// The ground that the level's camera stays above: the highest of the mesh's vertices about each texel.
#include "stage.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2) uniform sampler2D terrain;
layout(binding = 3, r32f) uniform writeonly image2D eye_floor;
layout(binding = 4) uniform sampler2D water;

void main() {
    ivec2 square = ivec2(gl_GlobalInvocationID.xy);
    float top = sea_level;
    for (int corner = 0; corner < 9; ++corner) {
        vec2 cell = (vec2(square) + 0.5 * vec2(corner % 3, corner / 3)) * CELLS / vec2(imageSize(eye_floor));
        top = max(top, max(nearest(terrain, cell).x, nearest(water, cell).x));
    }
    imageStore(eye_floor, square, vec4(to_model(vec2(0.0), top).y));
}
