#version 450
// Works out once for each texel what every vertex and pixel would otherwise work out again.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform writeonly image2D relief;
layout(binding = 2) uniform sampler2D colony;

vec2 state_at(int x, int y) {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy) + ivec2(x, y);
    return texelFetch(colony, clamp(texel, ivec2(0), textureSize(colony, 0) - 1), 0).xy;
}

// From 0 on bare rock to about 1 on a ridge.
float height_at(int x, int y) {
    float polyps = state_at(x, y).y / 0.38;
    return polyps * (1.35 - 0.35 * polyps);
}

void main() {
    vec2 slope = 0.5 * vec2(height_at(1, 0) - height_at(-1, 0), height_at(0, 1) - height_at(0, -1));
    slope *= vec2(imageSize(relief));
    // The food nearby is scarce among ridges, and plentiful at the colony's edge and beyond.
    float food = 0.0;
    for (int i = 0; i < 8; i++) {
        ivec2 offset = ivec2(round(5.0 * vec2(cos(0.7854 * i), sin(0.7854 * i))));
        food += state_at(offset.x, offset.y).x / 8.0;
    }
    imageStore(relief, ivec2(gl_GlobalInvocationID.xy), vec4(height_at(0, 0), slope, food));
}
