#version 450
// Wears the level with water.
#include <vkmarble/erosion.glsl>
#include "rain.glsl"

void main() {
    wear(unworn, Erosion(erosion, vec2(CELLS), true_cells_per_height(), sea_level, rain_here(imageSize(worn))));
}
