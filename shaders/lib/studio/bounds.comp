#version 450
// Finds the least depth in the even rows of what extremes.frag drew, and in the odd rows.
layout(local_size_x = 64) in;
layout(binding = 1, rgba32f) uniform writeonly image2D studio_bounds;
uniform sampler2D studio_extremes;

shared vec2 found[64];

void main() {
    int side = textureSize(studio_extremes, 0).y;
    vec2 least = vec2(1.0);
    for (int row = 0; row < side; row += 2) {
        for (int column = int(gl_LocalInvocationID.x); column < side; column += 64) {
            least.x = min(least.x, texelFetch(studio_extremes, ivec2(column, row), 0).r);
            least.y = min(least.y, texelFetch(studio_extremes, ivec2(column, row + 1), 0).r);
        }
    }
    found[gl_LocalInvocationID.x] = least;
    barrier();
    for (int other = 0; other < 64; ++other) least = min(least, found[other]);

    vec2 squeezed = 2.0 * least - 1.0;
    vec2 extremes = max(least.x, least.y) < 1.0 ? squeezed / (1.0 - abs(squeezed)) : vec2(-1.0);
    // The margin is for a tip that fell between the pixels.
    imageStore(studio_bounds, ivec2(gl_GlobalInvocationID.xy), vec4(extremes.x, max(-1.08 * extremes.y, 1e-6), 0.0, 0.0));
}
