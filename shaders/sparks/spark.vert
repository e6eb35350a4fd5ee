#version 450
// Makes one copy of the triangle into a streak that trails behind its spark.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/frame.glsl>
#include <vkmarble/hash.glsl>
#include "sparks.glsl"

layout(location = 0) flat out vec3 light;

layout(push_constant) uniform Params {
    vec3 young_color;  // A spark at its birth. @color @default(1, 0.62, 0.3)
    float shutter;     // Seconds of its path that a streak shows. @range(0, 0.1) @default(0.02)
    vec3 old_color;    // A spark as it dies. @color @default(0.9, 0.27, 0.24)
};

// In pixels. A thinner triangle would slip between their centres.
const float WIDTH = 1.5;
const float BRIGHTNESS = 3.5e-4;

vec4 project(vec3 point) {
    return frame.projection * (frame.view * (frame.model * vec4(point, 1.0)));
}

void main() {
    Spark self = spark[gl_InstanceIndex];
    vec4 head = project(self.position);
    vec4 tail = project(self.position - shutter * self.velocity);

    // The streak is laid out in pixels, so it faces the camera.
    vec2 half_size = 0.5 * frame.resolution;
    vec2 path = (tail.xy / tail.w - head.xy / head.w) * half_size;
    vec2 back = normalize(path + 1e-6);
    float extent = min(length(path), 0.05 * half_size.y) + WIDTH;
    vec2 side = 0.5 * WIDTH * vec2(-back.y, back.x);
    vec2 corner = gl_VertexIndex == 0 ? extent * back : gl_VertexIndex == 1 ? side : -side;
    gl_Position = head + vec4(corner / half_size * head.w, 0.0, 0.0);

    // A few sparks far outshine the rest. Each flashes at its birth, and then fades.
    float power = 1.0 + 20.0 * pow(unit_float(hash(ivec2(gl_InstanceIndex, -1))), 200.0);
    float fade = (1.0 - self.age) * (0.7 + 6.0 * exp(-25.0 * self.age));
    // The light is shared among the streak's pixels, so the picture is as bright at any size.
    float share = half_size.y * half_size.y / (WIDTH * extent * max(head.w * head.w, 1.0));
    vec3 hue = mix(young_color, old_color, smoothstep(0.0, 0.6, self.age));
    light = BRIGHTNESS * power * fade * share * hue;
}
