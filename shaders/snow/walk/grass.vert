#version 450
// One blade of grass, on the mesh.
#include <vkmarble/grass.glsl>
#include <vkmarble/surface.glsl>
#include "../patch.glsl"

layout(location = 3) out vec3 tinted;

layout(binding = 5) uniform sampler2D mesh_tops;

void main() {
    Blade blade = blade_near(eye_in_model().xz * METRES);
    vec2 place = blade.root / METRES;
    vec3 root = vec3(place.x, map_at(mesh_tops, place, NEAR).r, place.y);
    Patch point = patch_at(root, blade.normal, 0.0);
    Coat coat = coat_of(point);
    emit_surface(root + blade_vertex(blade, outward(place) < NEAR ? coat.grass : 0.0) / METRES, blade.normal);
    coat.albedo *= blade.tint;
    tinted = shade(point, coat);
}
