#version 450
// The lowest and the highest of the level's surface, roughly, so that the view can centre it.
// Then the cell where the highest is.
#include "level.glsl"

layout(local_size_x = 1) in;
layout(binding = 1, rgba32f) uniform writeonly image2D bounds;
layout(binding = 2) uniform sampler2D terrain;

const int SAMPLES = 33;

void main() {
    float low = 1.0, high = 0.0;
    vec2 summit;
    for (int index = 0; index < SAMPLES * SAMPLES; ++index) {
        vec2 cell = vec2(index % SAMPLES, index / SAMPLES) * CELLS / (SAMPLES - 1);
        float height = nearest(terrain, cell).x;
        if (height > high) summit = cell;
        low = min(low, height);
        high = max(high, height);
    }
    imageStore(bounds, ivec2(0), vec4(max(vec2(low, high), sea_level), summit));
}
