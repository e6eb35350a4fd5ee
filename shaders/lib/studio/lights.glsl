// The lights that lights.comp finds. The last is all that lies below the horizon.
#include <vkmarble/displace.glsl>

uniform sampler2D studio_lights;

const int LIGHTS = 12, GROUND = 11;

struct Light {
    vec3 direction;  // Toward it.
    float radius;    // In radians.
    vec3 color;      // Of a white, matte surface that faces it.
};

Light light_at(int index) {
    vec4 shape = texelFetch(studio_lights, ivec2(index, 0), 0);
    return Light(shape.xyz, shape.w, texelFetch(studio_lights, ivec2(index, 1), 0).rgb);
}

// A point as a light sees it, with z toward the light.
vec3 seen_by(Light light, vec3 point) {
    return point * tangent_frame(light.direction);
}
