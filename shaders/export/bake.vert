#version 450
// Wraps a draw's vertex shader, whose outputs the material may read, to bake a mesh's maps.
#include "unfold.glsl"

void main() {
    unfold(subject());
}
