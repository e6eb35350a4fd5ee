#version 450
// A map of the land under the field: its height, its rills and its ribs.
#extension GL_GOOGLE_include_directive : require
#include "landscape.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba32f) writeonly uniform image2D land;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(land);
    Land here = landscape(texel_place(texel, size, NEAR), 4, 3);
    imageStore(land, texel, vec4(here.height, here.rills, here.rib, 0.0));
}
