#include "params.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform writeonly image2D waves;

void main() {
    vec2 place = vec2(gl_GlobalInvocationID.xy) / vec2(imageSize(waves));
    imageStore(waves, ivec2(gl_GlobalInvocationID.xy), vec4(0.5 + 0.5 * sin(6.283 * place + time), place.x, 1.0));
}
