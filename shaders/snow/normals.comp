#version 450
// For each voxel near the surface, the normal of the field and how open the air in front of it is.
// Shading with these, and not with the normals of the mesh, hides where large cells meet small ones.
#extension GL_GOOGLE_include_directive : require
#include "space.glsl"

layout(local_size_x = 8, local_size_y = 4, local_size_z = 8) in;
layout(binding = 1, rgba8) writeonly uniform image3D normals;
layout(binding = 2) uniform sampler3D field;

float density(ivec3 voxel) {
    return texelFetch(field, clamp(voxel, ivec3(0), textureSize(field, 0) - 1), 0).r;
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID), size = imageSize(normals);
    if (any(greaterThanEqual(texel, size))) return;
    ivec3 field_size = textureSize(field, 0), voxel = (2 * texel + 1) * field_size / (2 * size);
    float here = density(voxel), side = voxel_side(field_size);
    if (abs(here) > 4.0 * max(side, voxel_side(size))) return;

    ivec2 next = ivec2(1, 0);
    vec3 gradient = vec3(density(voxel + next.xyy) - density(voxel - next.xyy),
                         density(voxel + next.yxy) - density(voxel - next.yxy),
                         density(voxel + next.yyx) - density(voxel - next.yyx));
    vec3 normal = normalize(gradient + vec3(0.0, 1e-9, 0.0));
    // Out in the open the density goes on rising along the normal. In a nook it does not.
    float rise = density(voxel + ivec3(round(3.0 * normal))) - here;
    float openness = rise / max(dot(round(3.0 * normal), 0.5 * gradient), 1e-9);
    imageStore(normals, texel, vec4(0.5 + 0.5 * normal, openness));
}
