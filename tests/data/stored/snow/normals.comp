#version 450
// For each voxel near the surface, the normal of the field and how convex the surface is.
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
    ivec3 field_size = textureSize(field, 0), voxel = (2 * texel + 1) * field_size / (2 * size);
    float here = density(voxel), side = voxel_side(field_size);
    bool is_near = abs(here) < 4.0 * max(side, voxel_side(size));

    // A software driver runs both sides of an `if`, but it does skip a loop that has no turns.
    vec3 gradient = vec3(0.0);
    float bend = 0.0;
    for (int index = 0, count = is_near ? 6 : 0; index < count; ++index) {
        ivec3 way = ivec3(equal(ivec3(index >> 1), ivec3(0, 1, 2))) * (1 - 2 * (index & 1));
        float rise = density(voxel + way) - here;
        gradient += rise * vec3(way);
        bend += rise;
    }
    // The density's Laplacian is negative in a nook, and positive on an edge.
    float steepness = max(length(gradient), 1e-9);
    imageStore(normals, texel, 0.5 + 0.5 * vec4(gradient, 2.0 * bend) / steepness);
}
