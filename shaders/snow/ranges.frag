#version 450
// The ranges on the horizon, shaded as the field is.
#extension GL_GOOGLE_include_directive : require
#include "shading.glsl"
#include "shadows.glsl"

layout(location = 0) in vec3 model_position;
layout(location = 0) out vec4 color;

layout(binding = 1) uniform sampler2D far_land;
layout(binding = 2) uniform sampler2D far_light;

void main() {
    vec2 place = model_position.xz;
    vec2 gradient = map_gradient(far_land, 0, place, FAR, FAR / float(textureSize(far_land, 0).x));

    Point point;
    point.position = vec3(place.x, map_at(far_land, place, FAR).r, place.y);
    point.normal = normalize(vec3(-gradient.x, 1.0, -gradient.y));
    point.tilt = vec3(0.0);
    point.rib = -1.0;
    point.grain = grain_at(point.position);
    point.material = GRASS;
    vec2 seen = sun_and_sky(far_light, point.position + VOXEL * point.normal, FAR);
    point.sun = seen.x;
    point.sky = seen.y;
    color = vec4(shade(point), 1.0);
}
