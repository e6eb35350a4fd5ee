#version 450
// The planet from space. The mesh is a plain sphere: mountains are only in the lighting.
#include <vkmarble/frame.glsl>
#include "air.glsl"
#include "marker.glsl"
#include "world.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 1) in vec3 eye_position;
layout(location = 2) in vec3 eye_normal;
layout(location = 3) in vec3 local;
layout(location = 0) out vec4 color;

layout(binding = 1) uniform samplerCube globe;

float cloud_cover(float cloud) {
    float thickness = max(cloud - mix(0.62, 0.4, clouds), 0.0) * 4.0;
    return min(clouds * 10.0, 1.0) * thickness * thickness / (0.25 + thickness * thickness);
}

void main() {
    vec3 up = normalize(model_position), normal = normalize(eye_normal), to_eye = -normalize(eye_position);
    vec3 here = textureLod(globe, up, 0.0).xyz;
    // Choosing the biome after filtering keeps coasts sharp at any zoom.
    Place place = place_at(up, here.x, here.y);
    bool is_sea = is_water(place.biome);

    // Diffuse light depends only on the slope toward the sun, so one more sample gives the relief.
    float stride = 2.0 / textureSize(globe, 0).x;
    vec3 sunward = textureLod(globe, up + stride * (SUN * mat3(frame.view * frame.model)), 0.0).xyz;
    float slope = (sunward.x - here.x) / (stride * radius) * (here.x < sea_level ? 0.012 : 0.095);
    float facing = dot(normal, SUN);
    float sunlight = max(facing - slope, 0.0) * inversesqrt(1.0 + slope * slope) * smoothstep(-0.1, 0.1, facing);
    vec3 light = place.biome.color * (vec3(0.015, 0.022, 0.04) + vec3(1.25, 1.18, 1.08) * sunlight);

    float off_mirror = 1.0 - dot(normal, normalize(SUN + to_eye));
    vec3 glint = vec3(0.5, 0.46, 0.34) * exp(-380.0 * off_mirror) + vec3(0.05, 0.11, 0.17) * exp(-50.0 * off_mirror);
    light += is_sea ? glint : vec3(0.0);

    // A cloud is brighter on its sunward side, and shades the ground on the other.
    float cover = cloud_cover(here.z), shadow = cloud_cover(mix(here.z, sunward.z, 2.0));
    vec3 cloud = vec3(0.015, 0.02, 0.035) + max(facing + 0.05, 0.0) * (1.15 + 0.4 * (cover - shadow));
    light = mix(light * (1.0 - 0.5 * shadow), cloud, cover);

    // Toward the rim the eye looks through more air.
    float grazing = 1.0 - max(dot(normal, to_eye), 0.0);
    light = mix(light, AIR_COLOR * daylight(normal), 0.015 + 0.75 * grazing * grazing * grazing);
    color = vec4(with_marker(light, local), 1.0);
}
