#version 450
// One step of the colony's life. It reads its own past, so it runs whenever the clock moves.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/frame.glsl>
#include "reaction.glsl"
#include "wound.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rg32f) uniform writeonly image2D colony;
layout(binding = 2) uniform sampler2D previous_colony;
layout(binding = 3) uniform sampler2D young;

layout(push_constant) uniform Params {
    float feed;        // How fast food arrives. @range(0.02, 0.07) @default(0.0545)
    float kill;        // How fast polyps die. Small changes matter. @range(0.055, 0.066) @default(0.062)
    float grazing;     // The size of a bare patch that wanders about. @range(0, 0.6) @default(0.17)
    float wound_size;  // How much a click scrapes off. @range(0, 0.6) @default(0.25)
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec3 direction = direction_at((vec2(texel) + 0.5) / vec2(imageSize(colony)));

    // A full boulder would stand still. So something grazes on it, and the coral grows back behind.
    float lap = 0.0005 * frame.iteration;
    vec3 grazer = direction_at(0.5 + (0.2 + 0.08 * sin(2.3 * lap)) * vec2(cos(lap), sin(lap)));
    float grazed = distance(direction, grazer) < grazing ? 0.012 : 0.0;

    vec2 state = react(previous_colony, texel, feed, kill + grazed);
    if (frame.iteration == 0) state = fetch(young, texel);
    // Now and then a larva settles, so that a colony that has died out comes back.
    vec3 larva = unit_direction3(hash(uint(frame.iteration)));
    if (frame.iteration % 100 == 99 && state.x > 0.95 && distance(direction, larva) < 0.05) state = vec2(0.5);
    if (wound[0].age == 0.0 && distance(direction, wound[0].direction) < wound_size) state = BARE;
    imageStore(colony, texel, vec4(state, 0.0, 0.0));
}
