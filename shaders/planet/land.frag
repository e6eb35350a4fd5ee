#version 450
// The level's ground from afar. A software driver runs this many times for each pixel of so fine
// a mesh, which is why the bakes do the real work.
#include "land.glsl"

layout(location = 0) out vec4 color;

void main() {
    vec4 light = filtered(sunlight, cell);
    vec3 lit = filtered(albedo, cell).rgb * (SUN_COLOR * light.w + SKY_COLOR * light.z);
    float strata = abs(fract(0.05 * cut.x + 0.02 * cut.y) - 0.5) + abs(fract(0.113 * cut.x) - 0.5);
    color = vec4(cut.x > 0.0 ? wall(lit, strata) : lit, 1.0);
}
