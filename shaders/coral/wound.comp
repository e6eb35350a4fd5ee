#version 450
// A parameter says where the last click was, but not when. This notices when it changes.
#extension GL_GOOGLE_include_directive : require
#include <vkmarble/frame.glsl>
#include "boulder.glsl"
#include "wound.glsl"

layout(local_size_x = 1) in;

layout(push_constant) uniform Params {
    vec3 touch;  // Where the coral was last wounded. Click it. @pick
};

void main() {
    // A click from before the start, or from before Backspace, leaves no wound.
    if (frame.iteration == 0) wound[0].click = touch;

    if (touch == wound[0].click) {
        wound[0].age += frame.time_delta;
    } else {
        wound[0] = Wound(normalize(touch - vec3(0.0, SAND, 0.0)), 0.0, touch);
    }
}
