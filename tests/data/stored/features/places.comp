layout(local_size_x = 1) in;
layout(binding = 1, rgba32f) writeonly uniform image2D places;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(places, texel, vec4(texel.x - 1.0, 0.1, 1.6 * texel.y - 0.8, (texel.x + texel.y) % 3));
}
