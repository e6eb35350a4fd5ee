// Reads what the bakes know about a point of the mesh.
#include "shading.glsl"
#include "shadows.glsl"

layout(binding = 1) uniform sampler3D field;
layout(binding = 2) uniform sampler3D normals;
layout(binding = 3) uniform sampler2D light;
layout(binding = 4) uniform sampler2D rills;

// An index cannot be interpolated, so the nearest voxel decides.
int material_at(vec3 position) {
    ivec3 size = textureSize(field, 0), voxel = ivec3(position / voxel_side(size) + 0.5 * vec3(size));
    return int(texelFetch(field, clamp(voxel, ivec3(0), size - 1), 0).g + 0.5);
}

// The mesher caps the solid at the volume's walls, where the field's normal says nothing.
bool is_on_wall(vec3 position) {
    ivec3 size = textureSize(field, 0);
    return any(greaterThan(abs(position) / voxel_side(size), 0.5 * vec3(size) - 0.1));
}

// `face` is the triangle's normal, and `pixel` the width of the finest detail that can show.
Patch patch_at(vec3 position, vec3 face, float pixel) {
    vec4 baked = volume_at(normals, position);
    vec4 rill = 2.0 * map_at(rills, position.xz, NEAR) - 1.0;

    Patch point;
    point.position = position;
    point.normal = is_on_wall(position) ? face : normalize(2.0 * baked.xyz - 1.0);
    point.tilt = -vec3(rill.x, 0.0, rill.y) * max(point.normal.y, 0.0);
    point.rib = rill.z;
    point.noise = rill.w;
    point.grain = grain_at(position, 3, pixel);
    // Looking a little astray makes the borders ragged, where they would follow the voxels.
    point.material = material_at(position + 0.8 * VOXEL * point.grain.xyz);
    // The mesh strays a little from the field. Looking from just off it keeps it out of its own shadow.
    vec2 seen = sun_and_sky(light, position + 0.7 * voxel_side(textureSize(field, 0)) * point.normal, NEAR);
    point.sun = seen.x;
    point.sky = seen.y * min(0.6 + 0.8 * baked.w, 1.05);
    return point;
}
