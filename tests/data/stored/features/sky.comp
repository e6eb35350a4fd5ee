layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 1, rgba8) uniform writeonly imageCube sky;

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    imageStore(sky, texel, vec4(vec3(texel) / vec3(imageSize(sky), 5.0), 1.0));
}
