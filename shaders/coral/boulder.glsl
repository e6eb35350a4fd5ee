// The boulder's shape, and how a flat image wraps over it.
#include <vkmarble/simplex.glsl>

// The height of the sand, which hides the image's edges.
const float SAND = -0.34;
// How far down the image goes. At 1, the middle of each edge would be on the equator.
const float REACH = 1.17;

// The stereographic projection: from a place in the image, 0 to 1, to a direction. It has no seam
// and keeps all angles, so the pattern is never sheared. Its one pole is under the sand.
vec3 direction_at(vec2 place) {
    vec2 plane = REACH * (2.0 * place - 1.0);
    float square = dot(plane, plane);
    return vec3(2.0 * plane.x, 1.0 - square, 2.0 * plane.y) / (1.0 + square);
}

// A sphere with lumps.
vec3 boulder(vec2 place) {
    vec3 direction = direction_at(place);
    float lumps = 0.04 * simplex(0.6 * direction + 7.1) + 0.018 * simplex(1.3 * direction);
    return direction * (1.0 + lumps) + vec3(0.0, SAND + 0.08, 0.0);
}
