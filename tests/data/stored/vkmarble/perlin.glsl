// Ken Perlin's gradient noise (1985), with the smoother fade of his "Improving Noise" (2002).
#include <vkmarble/hash.glsl>

// Each lattice point has a ramp that is 0 there and rises in a random direction.
float perlin_ramp(ivec3 cell, vec3 within, ivec3 corner) {
    return dot(unit_direction3(hash(cell + corner)), within - vec3(corner));
}

// From -1 to 1, with a mean of 0, and 0 at whole coordinates. Features are about 1 across.
float perlin(vec3 point) {
    ivec3 cell = ivec3(floor(point));
    vec3 within = point - floor(point);

    // The ramps of the cell's eight corners, as its two faces across x.
    vec4 left = vec4(perlin_ramp(cell, within, ivec3(0, 0, 0)), perlin_ramp(cell, within, ivec3(0, 0, 1)),
                     perlin_ramp(cell, within, ivec3(0, 1, 0)), perlin_ramp(cell, within, ivec3(0, 1, 1)));
    vec4 right = vec4(perlin_ramp(cell, within, ivec3(1, 0, 0)), perlin_ramp(cell, within, ivec3(1, 0, 1)),
                      perlin_ramp(cell, within, ivec3(1, 1, 0)), perlin_ramp(cell, within, ivec3(1, 1, 1)));

    // 6t^5 - 15t^4 + 10t^3 has neither slope nor curvature at 0 and 1, so lighting shows no grid.
    vec3 fade = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    vec4 face = mix(left, right, fade.x);
    vec2 edge = mix(face.xy, face.zw, fade.y);

    // The blend is largest at a cell's centre when all ramps rise toward it: half the diagonal.
    return mix(edge.x, edge.y, fade.z) / (0.5 * sqrt(3.0));
}
