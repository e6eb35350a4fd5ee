#version 450
// Blurs the environment by the GGX lobe of each roughness: half of Brian Karis's split sum (2013).
#include <vkmarble/displace.glsl>
#include <vkmarble/studio/environment.glsl>
#include <vkmarble/studio/reflections.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform writeonly image2D studio_reflections;

// Each sample averages all the sky that it stands for, so that a small sun is never hit or
// missed (Jaroslav Krivanek and Mark Colbert, 2008).
vec3 blurred(vec3 direction, float alpha, float count) {
    mat3 axes = tangent_frame(direction);
    // Steeper facets would reflect what lies behind the surface.
    float step_size = 1.0 / ((1.0 + alpha * alpha) * count);
    vec4 sum = vec4(0.0);
    vec2 spoke = vec2(1.0, 0.0);
    for (float index = 0.0; index < count; ++index) {
        vec3 facet = ggx_facet(alpha, count == 1.0 ? 0.0 : (index + 0.5) * step_size, spoke);
        vec3 ray = reflect(vec3(0.0, 0.0, -1.0), facet);
        float spacing = sqrt(4.0 * PI * step_size) * mix(1.0 / alpha, alpha, facet.z * facet.z);
        sum += ray.z * vec4(environment(axes * ray, count == 1.0 ? PI / 512.0 : 1.5 * spacing), 1.0);
        spoke = next_spoke(spoke);
    }
    return sum.rgb / sum.a;
}

void main() {
    vec2 texel = vec2(gl_GlobalInvocationID.xy), place = vec2(0.0);
    float alpha = 1.0, count = 0.0;
    for (float level = 0.0; level <= LAST_LEVEL; ++level) {
        vec4 area = level_area(level);
        // Texels lie on a level's very edges, so a lookup never strays into the next.
        vec2 within = (texel - area.xy) / (area.zw - 1.0);
        if (all(lessThan(abs(within - 0.5), vec2(0.5001)))) {
            place = within;
            alpha = exp2(level - LAST_LEVEL);
            count = level == 0.0 ? 1.0 : min(round(exp2(level + 2.0)), 192.0);
        }
    }
    if (count == 0.0) return;
    // A half float holds no more.
    vec3 light = min(blurred(direction_at(place), alpha, count), 65000.0);
    imageStore(studio_reflections, ivec2(texel), vec4(light, 1.0));
}
