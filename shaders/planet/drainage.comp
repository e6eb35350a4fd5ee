#version 450
// The water that runs through each texel of `worn`.
#include <vkmarble/drainage.glsl>
#include "rain.glsl"

void main() {
    drain(rain_here(imageSize(drainage)));
}
