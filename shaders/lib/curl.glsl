// Curl noise (Robert Bridson, Jim Hourihan and Marcus Nordenstam, 2007) is a flow with no sources
// or sinks, so what it carries folds into veils and never clumps.
#include <vkmarble/simplex.glsl>

// The curl of one noise times another's gradient, which takes two noises and not three (Ivan
// DeWolf, 2005). Its speed is about 1. The two slide past each other as `phase` grows, so the
// eddies change.
vec3 curl(vec3 point, float phase) {
    vec3 drift = vec3(0.0, 0.0, phase);
    vec3 first = simplex_with_gradient(point + drift).xyz;
    vec3 second = simplex_with_gradient(point - drift + 17.3).xyz;
    return 0.2 * cross(first, second);
}

// In a plane, the flow follows the contours of one noise.
vec2 curl(vec2 point, float phase) {
    vec2 uphill = simplex_with_gradient(vec3(point, phase)).xy;
    return 0.5 * vec2(uphill.y, -uphill.x);
}
