layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 1, rgba32f) uniform image2D life;
layout(binding = 2) uniform sampler2D previous_life;
shared float sum;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID);
    sum = 0.1;
    barrier();
    imageStore(life, at, sum + texelFetch(previous_life, at, 0));
}
