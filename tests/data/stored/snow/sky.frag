#version 450
// The sky, behind everything else.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/frame.glsl>
#include "atmosphere.glsl"

layout(location = 1) in vec3 eye_position;
layout(location = 0) out vec4 color;

layout(binding = 1) uniform sampler2D cirrus;

// The clouds lie on a low dome, and sink into the haze at the horizon.
float cloud_along(vec3 ray) {
    float cloud = map_at(cirrus, ray.xz / (max(ray.y, 0.0) + 0.2), 5.0).r;
    return cloud * smoothstep(0.02, 0.2, ray.y);
}

void main() {
    if (show != SHADED) discard;
    vec3 ray = normalize(eye_position) * mat3(frame.view * frame.model);
    vec3 lit_cloud = 0.55 * sun_color() + 0.7 * haze_color(ray);
    color = vec4(develop(mix(sky_color(ray), lit_cloud, cloud_along(ray))), 1.0);
}
