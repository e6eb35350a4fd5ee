#version 450
// A map of the height of whatever is on top in the field. Shadows are cast from it.
#extension GL_GOOGLE_include_directive : require
#include "space.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, r32f) writeonly uniform image2D tops;
layout(binding = 2) uniform sampler3D field;

float top_of(vec2 place) {
    ivec3 size = textureSize(field, 0);
    float side = voxel_side(size), roof = 0.5 * side * float(size.y);
    float height = roof, above = volume_at(field, vec3(place.x, height, place.y)).r;
    while (above > 0.0 && height > -roof) {
        // The density is about the distance to the surface, so it is a safe step down.
        float drop = clamp(above, side, 16.0 * side);
        float below = volume_at(field, vec3(place.x, height - drop, place.y)).r;
        height -= below > 0.0 ? drop : drop * above / (above - below);
        above = below;
    }
    return height;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(tops);
    imageStore(tops, texel, vec4(top_of(texel_place(texel, size, NEAR))));
}
