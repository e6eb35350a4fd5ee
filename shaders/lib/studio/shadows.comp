#version 450
// Files the last iteration's shadow map as a layer, of heights toward its light.
#include <vkmarble/frame.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, r32f) uniform writeonly image3D studio_shadows;
uniform sampler2D previous_studio_shadow;

// Beyond the stage.
const float NOTHING = -1000.0;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    float depth = texelFetch(previous_studio_shadow, texel, 0).r;
    imageStore(studio_shadows, ivec3(texel, max(frame.iteration - 1, 0)), vec4(depth < 1.0 ? 1.0 - 2.0 * depth : NOTHING));
}
