#version 450
// The depth test keeps the least value. So even rows get the lowest point, and odd rows the one
// that is farthest from the origin.
layout(location = 15) in vec2 extremes;

void main() {
    float value = (int(gl_FragCoord.y) & 1) == 0 ? extremes.x : extremes.y;
    // From 0 to 1. bounds.comp undoes it.
    gl_FragDepth = 0.5 + 0.5 * value / (1.0 + abs(value));
}
