#version 450
// Sows the colony, and lets it settle. It reads no parameter, so no slider bakes it again.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/frame.glsl>
#include "reaction.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rg32f) uniform writeonly image2D young;
layout(binding = 2) uniform sampler2D previous_young;

// Patches of curved stripes, as far apart as ridges are. To grow them would take thousands of steps.
vec2 sow(vec3 direction) {
    float waves = 0.0;
    for (uint i = 0u; i < 160u; i++) {
        // Rings around a source near the patch, which fade away from the patch's middle.
        vec3 middle = unit_direction3(hash(i));
        vec3 source = normalize(middle + 0.4 * unit_direction3(hash(i + 1000u)));
        float weight = exp(70.0 * (dot(direction, middle) - 1.0));
        waves += weight * sin((78.0 - 20.0 * middle.y) * distance(direction, source));
    }
    bool is_settled = simplex(1.1 * direction + 5.0) > -0.48;
    return is_settled ? mix(vec2(0.65, 0.05), vec2(0.35, 0.35), step(0.0, waves)) : BARE;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec3 direction = direction_at((vec2(texel) + 0.5) / vec2(imageSize(young)));
    vec2 state = frame.iteration == 0 ? sow(direction) : react(previous_young, texel, 0.0545, 0.062);
    imageStore(young, texel, vec4(state, 0.0, 0.0));
}
