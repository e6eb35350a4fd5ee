// What the compute shaders that survey the planet share.
#include "projections.glsl"
#include "texels.glsl"
#include "world.glsl"

int level_octaves() {
    return octaves_for(2.0 * cell_angle());
}
