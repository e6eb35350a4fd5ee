#version 450
// Moves one spark up to the present. Start with wind(): change it and save, and the sparks turn.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/curl.glsl>
#include <vkmarble/frame.glsl>
#include "sparks.glsl"

layout(local_size_x = 64) in;

layout(push_constant) uniform Params {
    float radius;      // Of the ring where sparks are born. @range(0.05, 1.5) @default(0.62)
    float lifetime;    // In seconds. @range(0.5, 6) @default(3.2)
    float swirl;       // Speed around the ring. @range(-2, 2) @default(0.55)
    float spread;      // Speed away from its middle. @range(-0.5, 1) @default(0.2)
    float lift;        // Speed upward. @range(-1, 1) @default(0.03)
    float turbulence;  // Speed of the eddies. @range(0, 1) @default(0.27)
    float frequency;   // Higher makes smaller eddies. @range(0.2, 4) @default(1.1)
    float scatter;     // How far sparks stray from the wind. @range(0, 1) @default(0.4)
};

const float TURN = 6.2831853;
// In seconds. A longer frame is cut into steps, so that the paths hardly depend on the frame rate.
const float LONGEST_STEP = 0.1;

vec3 wind(vec3 point, float time) {
    vec2 outward = point.xy / (length(point.xy) + 0.05);
    vec2 around = vec2(-outward.y, outward.x);
    vec3 steady = vec3(swirl * around + spread * outward + vec2(0.0, lift), 0.0);
    return steady + turbulence * curl(frequency * point, 0.11 * time);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= spark.length()) return;

    // Each spark lives again and again, out of step with the others.
    float lives = frame.time / lifetime + unit_float(hash(index));
    float age = fract(lives);
    float birth = frame.time - age * lifetime;
    uint luck = hash(ivec2(index, floor(lives)));
    // Most keep to the wind, and a few fly off.
    vec3 stray = scatter * pow(unit_float(hash(luck)), 20.0) * unit_direction3(hash(luck + 1u));

    // The buffer holds what this shader left in it, and zeros at iteration 0. A spark starts
    // from the ring then, in a new life, and when the clock has been turned back.
    Spark self = spark[index];
    if (frame.iteration == 0 || self.time < birth || self.time > frame.time) {
        float angle = TURN * unit_float(luck);
        self.position = radius * vec3(cos(angle), sin(angle), 0.0);
        self.velocity = wind(self.position, birth) + stray;
        self.time = birth;
    }

    // One step in most frames. In the first, it is the spark's whole life so far.
    float steps = ceil((frame.time - self.time) / LONGEST_STEP);
    float delta = (frame.time - self.time) / max(steps, 1.0);
    for (float done = 0.0; done < steps; done++) {
        // The midpoint method, with the last velocity to guess where the middle of the step is.
        vec3 middle = self.position + 0.5 * delta * self.velocity;
        self.velocity = wind(middle, self.time + (done + 0.5) * delta) + stray;
        self.position += delta * self.velocity;
    }
    spark[index] = Spark(self.position, age, self.velocity, frame.time);
}
