// It has no guard, and neither have the files that it includes.
#include <vkmarble/color.glsl>
#include "params.glsl"

vec3 shade(vec3 normal) {
    return tint * srgb_to_linear(0.5 + 0.5 * normalize(normal));
}
