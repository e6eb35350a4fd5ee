#version 450
// What surrounds the globe: the glow of its atmosphere, and stars.
#include <vkmarble/frame.glsl>
#include <vkmarble/hash.glsl>
#include "air.glsl"

layout(location = 1) in vec3 eye_position;
layout(location = 0) out vec4 color;

// Each square of a grid holds one star, and nearly all of them are too faint to see.
float starlight(vec2 point) {
    vec3 star = unit_vec3(hash(ivec2(floor(point))));
    vec2 offset = (fract(point) - mix(vec2(0.2), vec2(0.8), star.xy)) / fwidth(point);
    return exp(40.0 * (star.z - 1.0) - 1.2 * dot(offset, offset));
}

void main() {
    // The ray's closest point to the planet's centre, where the air along it is thickest.
    vec3 ray = normalize(eye_position), centre = frame.view[3].xyz;
    vec3 closest = ray * dot(ray, centre) - centre;
    float altitude = max(length(closest) - 1.0, 0.0);
    float glow = (0.85 * exp(-70.0 * altitude) + 0.05 * exp(-14.0 * altitude)) * daylight(closest / max(length(closest), 1e-6));

    float star = 0.6 * starlight(eye_position.xy * 70.0);
    color = vec4(mix(AIR_COLOR, vec3(1.0), star / (star + glow + 1e-6)), min(glow + star, 1.0));
}
