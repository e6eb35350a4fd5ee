layout(binding = 1) uniform sampler2D lit;
layout(binding = 2) uniform sampler2DShadow shadow;
struct Dot { vec3 position; uint age; };
layout(binding = 3, std430) readonly buffer dots { Dot all_dots[]; };
layout(location = 0) out vec4 color;
void main() {
    color = texelFetch(lit, ivec2(0), 0) + texture(shadow, all_dots[0].position) + vec4(0.2);
}
