#version 450
// The light from every direction: four softboxes in a dim room. Move them, and the shadows follow.
#include <vkmarble/studio/directions.glsl>
#include <vkmarble/studio/parameters.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform writeonly image2D studio_environment;

// A rectangle that faces the model, brightest in its middle. Angles are in degrees: `azimuth`
// goes from +Z toward +X, and `elevation` up from the floor. The camera starts at 30 and 36.
float softbox(vec3 direction, float azimuth, float elevation, vec2 size) {
    vec3 toward = direction_at(vec2(1.0 - azimuth / 360.0, 0.5 - elevation / 180.0));
    vec3 right = normalize(cross(toward, vec3(0.0, 1.0, 0.0)));
    vec3 seen = direction * mat3(right, cross(right, toward), toward);
    vec2 half_size = tan(radians(0.5 * size));
    vec2 place = abs(seen.xy) / max(seen.z, 1e-3);

    const float CORNER = 0.04;
    float outside = length(max(place - half_size + CORNER, 0.0)) - CORNER;
    vec2 part = place / half_size;
    return (1.0 - smoothstep(-0.012, 0.012, outside)) / (1.0 + 0.9 * dot(part, part));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec3 direction = direction_at((vec2(texel) + 0.5) / vec2(imageSize(studio_environment)));

    vec3 walls = vec3(0.1 + 0.1 * direction.y + 0.05 * direction.z);
    vec3 paper = studio_backdrop * (0.9 - 1.0 * direction.y);
    vec3 light = mix(paper, walls, smoothstep(-0.12, 0.05, direction.y));

    light += softbox(direction, -32.0, 42.0, vec2(30.0, 21.0)) * 22.0 * vec3(1.0, 0.988, 0.975);
    light += softbox(direction, 88.0, 22.0, vec2(9.0, 44.0)) * 5.5 * vec3(0.92, 0.95, 1.0);
    light += softbox(direction, 158.0, 44.0, vec2(44.0, 6.0)) * 12.0;
    light += softbox(direction, 50.0, 78.0, vec2(76.0, 56.0)) * 0.75;
    imageStore(studio_environment, texel, vec4(light, 1.0));
}
