#version 450
// A map of the gullies, and the ripples in piled snow, that are too fine for the mesh: their
// gradient, then the ribs, and the noise for the edge of the snow.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/simplex.glsl>
#include "cover.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) writeonly uniform image2D rills;
layout(binding = 2) uniform sampler2D land;
layout(binding = 3) uniform sampler2D ground;

vec2 rill_gradient(vec2 place, float span) {
    vec2 x = vec2(0.5 * span, 0.0), z = x.yx;
    return vec2(map_at(land, place + x, NEAR).y - map_at(land, place - x, NEAR).y,
                map_at(land, place + z, NEAR).y - map_at(land, place - z, NEAR).y) / span;
}

// The gradient of sharp little waves in the snow.
vec2 ripples(vec2 place) {
    vec4 wave = simplex_with_gradient(vec3(4.5 * WIND * place, seed));
    return -0.017 * clamp(12.0 * wave.w, -1.0, 1.0) * wave.xy * WIND;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(rills);
    vec2 place = texel_place(texel, size, NEAR);
    vec2 gradient = rill_gradient(place, 2.0 * NEAR / float(size.x));
    float buried = climb(map_at(ground, place, NEAR).z, 0.0, VOXEL);
    gradient = mix(gradient, ripples(place), buried);
    vec3 here = map_at(land, place, NEAR).xyz;
    float noise = patch_noise(vec3(place.x, here.x, place.y));
    imageStore(rills, texel, 0.5 + 0.5 * vec4(gradient, here.z, noise));
}
