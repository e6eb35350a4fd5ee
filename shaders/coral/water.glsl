// The light under water, which the coral and the seabed share. All is in model space.
#include <vkmarble/frame.glsl>
#include "sun.glsl"

layout(binding = 6) uniform sampler2DShadow shadow;

const vec3 SKY = vec3(0.1, 0.24, 0.32);

// The camera. A vector times a rotation is turned back by it.
vec3 eye() {
    return frame.eye * mat3(frame.model);
}

// The bright net that waves focus on what lies below them.
float caustics(vec3 point) {
    vec2 place = 9.0 * from_sun(point).xy;
    place += 0.55 * sin(1.3 * place.yx + vec2(0.7, 0.9) * frame.time);
    vec3 waves = sin(place * mat3x2(2.0, 0.3, -1.2, 1.9, -0.9, -2.1) + 0.6 * frame.time);
    float focus = 1.0 / (1.0 + 1.6 * abs(waves.x + waves.y + waves.z));
    return 0.72 + 0.9 * focus * focus;
}

// How much of the sun reaches a point.
vec3 sunlight(vec3 point) {
    vec3 seen = from_sun(point);
    // The margin keeps a surface from shading itself.
    float depth = min(seen.z, 1.0) - 0.015;
    // Each gather tests four texels, and gives 1 for those that are no nearer to the sun than this
    // point. The mean of sixteen makes a soft edge (William Reeves and others, 1987).
    float lit = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 aside = (2.0 * vec2(i % 2, i / 2) - 1.0) / vec2(textureSize(shadow, 0));
        lit += dot(textureGather(shadow, 0.5 + 0.5 * seen.xy + aside, depth), vec4(1.0 / 16.0));
    }
    return vec3(1.5, 1.4, 1.15) * lit * caustics(point);
}

// Open water, seen along a ray.
vec3 water(vec3 ray) {
    return mix(vec3(0.004, 0.045, 0.09), vec3(0.02, 0.22, 0.32), smoothstep(-0.35, 0.4, ray.y));
}

// Water takes red first, and puts its own colour in place of what it takes.
vec3 through_water(vec3 light, vec3 ray, float span) {
    return mix(water(ray), light, exp(-vec3(0.7, 0.48, 0.42) * max(span - length(frame.eye) + 0.3, 0.0)));
}
