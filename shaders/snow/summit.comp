#version 450
// The height of the highest ground, with its snow, so that field.comp can fit it into the volume.

layout(local_size_x = 64) in;
layout(binding = 1, r32f) writeonly uniform image2D summit;
layout(binding = 2) uniform sampler2D ground;

shared float highest[gl_WorkGroupSize.x];

void main() {
    ivec2 size = textureSize(ground, 0);
    int own = int(gl_LocalInvocationIndex);
    float top = -1.0;
    for (int index = own; index < size.x * size.y; index += highest.length()) {
        vec4 column = texelFetch(ground, ivec2(index % size.x, index / size.x), 0);
        top = max(top, column.x + column.z);
    }
    highest[own] = top;
    barrier();
    for (int other = 0; other < highest.length(); ++other) top = max(top, highest[other]);
    if (own == 0) imageStore(summit, ivec2(0), vec4(top));
}
