#version 450
// A map of the heights and the ribs, out to the horizon.
#extension GL_GOOGLE_include_directive : require
#include "landscape.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rg32f) writeonly uniform image2D far_land;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(far_land);
    Land here = landscape(texel_place(texel, size, FAR), 3, 0);
    imageStore(far_land, texel, vec4(here.height, here.rib, 0.0, 0.0));
}
