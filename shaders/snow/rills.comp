#version 450
// A map of the gullies that are too fine for the mesh: their gradient, and then the ribs.
#extension GL_GOOGLE_include_directive : require
#include "space.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) writeonly uniform image2D rills;
layout(binding = 2) uniform sampler2D land;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(rills);
    if (any(greaterThanEqual(texel, size))) return;
    vec2 place = texel_place(texel, size, NEAR);
    vec2 gradient = map_gradient(land, 1, place, NEAR, 1.0 / float(size.x));
    imageStore(rills, texel, 0.5 + 0.5 * vec4(gradient, map_at(land, place, NEAR).b, 0.0));
}
