#version 450
// The part of each light that reaches each point of the stage, from -1 to 1 along every axis.
#include <vkmarble/color.glsl>
#include <vkmarble/studio/penumbra.glsl>

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 1, rgba8) uniform writeonly image3D studio_visibility;
uniform sampler2D studio_floor_light;

// How much of the floor below a point is lit.
float lit_floor(vec3 point) {
    const float SAMPLES = 8.0;
    float sum = 0.0;
    vec2 spoke = vec2(1.0, 0.0);
    for (float part = 0.5 / SAMPLES; part < 1.0; part += 1.0 / SAMPLES) {
        vec3 ray = vec3(sqrt(part) * spoke, -sqrt(1.0 - part)).xzy;
        sum += luminance(textureLod(studio_floor_light, floor_place(floor_hit(point, ray)), 0.0).rgb);
        spoke = next_spoke(spoke);
    }
    return sum / SAMPLES;
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    int side = imageSize(studio_visibility).x, cube = texel.z / side;
    float spacing = 2.0 / float(side - 1);
    vec3 point = spacing * vec3(texel.xy, texel.z - cube * side) - 1.0;

    vec4 reaching = vec4(0.0);
    for (int index = 4 * cube; index < 4 * cube + 4; ++index) {
        reaching = vec4(reaching.yzw, light_reaching(index, point, spacing, 16.0, 0.5));
    }
    if (cube == GROUND / 4) reaching.w = lit_floor(point);
    imageStore(studio_visibility, texel, reaching);
}
