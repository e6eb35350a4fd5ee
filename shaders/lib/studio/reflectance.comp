#version 450
// The other half of the split sum. A GGX surface reflects F0 * r + g of an even light, where F0 is
// its reflectance when seen head on. The cosine of the view runs across, and the roughness down.
#include <vkmarble/studio/directions.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform writeonly image2D studio_reflectance;

const float SAMPLES = 256.0;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 place = (vec2(texel) + 0.5) / vec2(imageSize(studio_reflectance));
    vec3 view = vec3(sqrt(1.0 - place.x * place.x), 0.0, place.x);
    float alpha = place.y * place.y;

    vec2 sum = vec2(0.0), spoke = vec2(1.0, 0.0);
    for (float index = 0.5; index < SAMPLES; ++index) {
        vec3 facet = ggx_facet(alpha, index / SAMPLES, spoke);
        float rise = max(reflect(-view, facet).z, 0.0), facing = clamp(dot(view, facet), 0.0, 1.0);
        // Smith's masking and shadowing, as Eric Heitz correlates them by height (2014).
        vec2 cosines = vec2(view.z, rise);
        float hidden = dot(cosines.yx, sqrt(mix(cosines * cosines, vec2(1.0), alpha * alpha)));
        float fresnel = pow(1.0 - facing, 5.0);
        sum += vec2(1.0 - fresnel, fresnel) * 2.0 * rise * facing / (hidden * facet.z);
        spoke = next_spoke(spoke);
    }
    imageStore(studio_reflectance, texel, vec4(sum / max(SAMPLES, sum.x + sum.y), 0.0, 1.0));
}
