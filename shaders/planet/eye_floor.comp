#version 450
// The ground that the level's camera stays above: the highest corner of each square of the mesh.
#include "stage.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2) uniform sampler2D terrain;
layout(binding = 3, r32f) uniform writeonly image2D eye_floor;

void main() {
    ivec2 square = ivec2(gl_GlobalInvocationID.xy);
    float top = sea_level;
    for (int corner = 0; corner < 4; ++corner) {
        vec2 cell = vec2(square + ivec2(corner % 2, corner / 2)) * CELLS / vec2(imageSize(eye_floor));
        top = max(top, nearest(terrain, cell).x);
    }
    imageStore(eye_floor, square, vec4(to_model(vec2(0.0), top).y));
}
