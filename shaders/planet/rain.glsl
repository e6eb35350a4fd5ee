// What the erosion and the drainage share.
#include "texels.glsl"

layout(binding = 1) uniform sampler2D unworn;

// The rain on this invocation's texel, in an image of this size.
float rain_here(ivec2 size) {
    float humidity = nearest(unworn, cell_corner(size) * CELLS).y;
    return mix(0.04, 1.0, smoothstep(0.15, 0.65, humidity));
}
