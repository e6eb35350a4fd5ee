#version 450
// What a walker stands on, how good a place that is to start, and the heading there. The best is
// on an even slope just under the snow line, with the middle of the massif in sight.
#include "../params.glsl"
#include "../space.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba32f) writeonly uniform image2D footing;
layout(binding = 2) uniform sampler2D mesh_tops;
layout(binding = 3) uniform sampler2D light;

float height_at(vec2 place) {
    return map_at(mesh_tops, place, NEAR).r;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 place = texel_place(texel, imageSize(footing), NEAR), ahead = normalize(1e-6 - place);
    float height = height_at(place), hidden = 0.0;
    for (float away = 0.004; away < 0.2; away *= 2.0) hidden = max(hidden, abs(height_at(place + away * ahead) - height) / away);
    float shadow = step(height - 2.0 * VOXEL, map_at(light, place, NEAR).x);
    // The side that the first view shows.
    float appeal = -hidden - 0.5 * shadow - 3.0 * abs(length(place) - 0.62) - 4.0 * abs(height - max(snow_line, VALLEY_FLOOR)) - ahead.y;
    imageStore(footing, texel, vec4(height, appeal, degrees(atan(ahead.x, -ahead.y)), 0.0));
}
