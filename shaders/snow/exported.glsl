// What an export bakes into the terrain's textures.
#include <vkmarble/material.glsl>
#include "patch.glsl"

layout(binding = 5) uniform sampler2D land;

Material material(Point point) {
    Patch there = patch_at(point.position, point.normal, point.footprint);
    Coat coat = coat_of(there);
    Material ground = default_material();
    ground.base_color = coat.albedo;
    ground.roughness = mix(1.0, 0.65, coat.cover);
    // The rills and the broken stone, which are too fine for the mesh.
    float rill = map_at(land, point.position.xz, NEAR).y * max(there.normal.y, 0.0);
    ground.height = roughness * (0.7 * rill + 0.25 * VOXEL * coat.bumps * there.grain.w);
    return ground;
}
