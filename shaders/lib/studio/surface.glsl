// Lights a material. The host puts this after a fragment shader that has `material` and no `main`.
#include <vkmarble/point.glsl>

layout(location = 15) in vec3 shown_position;  // In model space.
layout(location = 0) out vec4 color;

uniform sampler2D studio_environment;

void main() {
    Point point = surface_point();
    Material surface = material(point);
    vec2 rise = vec2(dFdx(surface.height), dFdy(surface.height));
    vec3 normal = bumped(point.normal, dFdx(point.position), dFdy(point.position), rise);
    vec2 place = vec2(atan(normal.x, -normal.z) / radians(360.0) + 0.5, acos(normal.y) / radians(180.0));
    vec3 light = textureLod(studio_environment, place, 0.0).rgb;
    color = vec4(surface.base_color * surface.occlusion * light + surface.emission, surface.alpha);
}
