#version 450
// The same sums as `drainage`, but of land and not of rain.
#define drainage catchment
#include <vkmarble/drainage.glsl>

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    drain(1.0);
}
