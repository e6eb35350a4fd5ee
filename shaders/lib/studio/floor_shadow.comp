#version 450
// The part of the light that reaches each point of the floor. The nine texels of any 3 x 3 block
// take different samples, and floor_light.comp adds them up.
#include <vkmarble/studio/penumbra.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform writeonly image2D studio_floor_shadow;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec3 point = floor_point((vec2(texel) + 0.5) / vec2(imageSize(studio_floor_shadow)));
    float jitter = (float(texel.x % 3 + 3 * (texel.y % 3)) + 0.5) / 9.0;

    vec3 lit = vec3(1e-9), total = vec3(1e-9);
    for (int index = 0; index < GROUND; ++index) {
        Light light = light_at(index);
        total += light.color * light.direction.y;
        lit += light.color * light.direction.y * light_reaching(index, point, 0.02, 20.0, jitter);
    }
    imageStore(studio_floor_shadow, texel, vec4(lit / total, 1.0));
}
