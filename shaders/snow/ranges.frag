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
    float span = 2.0 * FAR / float(textureSize(far_land, 0).x);
    vec2 here = map_at(far_land, place, FAR).xy;
    vec2 next = vec2(map_at(far_land, place + vec2(span, 0.0), FAR).x,
                     map_at(far_land, place + vec2(0.0, span), FAR).x);

    Patch point;
    point.position = vec3(place.x, here.x, place.y);
    point.normal = normalize(vec3(here.x - next.x, span, here.x - next.y));
    point.tilt = vec3(0.0);
    point.rib = here.y;
    // From so far off, only much larger stone would show.
    point.grain = grain_at(point.position * 0.3, 2, 0.3 * length(fwidth(point.position)));
    point.noise = 0.0;
    point.material = GRASS;
    vec2 seen = sun_and_sky(far_light, point.position + VOXEL * point.normal, FAR);
    point.sun = seen.x;
    point.sky = seen.y;
    color = vec4(shade(point), 1.0);
}
