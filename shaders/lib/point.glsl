// For a fragment shader that wraps a material: what the vertex shader's wrapper says of the point.
#include <vkmarble/material.glsl>

layout(location = 12) in vec4 position_and_u;
layout(location = 13) in vec4 normal_and_v;
layout(location = 14) in vec4 vertex_color;

Point surface_point() {
    vec3 position = position_and_u.xyz;
    float footprint = max(length(dFdx(position)), length(dFdy(position)));
    vec2 uv = vec2(position_and_u.w, normal_and_v.w);
    return Point(position, normalize(normal_and_v.xyz), uv, vertex_color, footprint);
}

// The normal of a surface that is raised along `normal`, by Morten Mikkelsen's surface gradient.
// The point moves by `across` and `down` as the height changes by the two parts of `rise`.
vec3 bumped(vec3 normal, vec3 across, vec3 down, vec2 rise) {
    vec3 first = cross(down, normal), second = cross(normal, across);
    float area = dot(across, first);
    return abs(area) > 1e-30 ? normalize(normal - (rise.x * first + rise.y * second) / area) : normal;
}
