layout(local_size_x = 2) in;
struct Dot { vec3 position; uint age; };
layout(binding = 1, std430) buffer dots { Dot all_dots[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    all_dots[i].position.xy += vec2(atomicAdd(all_dots[i].age, 1u));
}
