layout(local_size_x = 1) in;
layout(binding = 1, rgba32f) uniform image2D hills;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID);
    imageStore(hills, at, imageLoad(hills, at) + 0.1);
}
