#version 450
// The light from every direction, as an equirectangular image.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform writeonly image2D studio_environment;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    float height = 1.0 - (float(texel.y) + 0.5) / float(imageSize(studio_environment).y);
    imageStore(studio_environment, texel, vec4(vec3(1.2 * height * height), 1.0));
}
