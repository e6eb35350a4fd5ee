#version 450
// A plant or a rock from near by. Its vertex colours mark its parts: black is bark, white is
// solid, and red, green and yellow are the corners of a spray of leaves.
#include "../standing.glsl"
#include "air.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 4) in vec4 placement;
layout(location = 8) in vec4 color;
layout(location = 3) out vec3 light;
layout(location = 4) out vec3 albedo;
layout(location = 5) out vec3 mark;
layout(location = 6) out vec4 haze;
layout(location = 7) out vec3 own;  // The point on the mesh, in cells.
layout(location = 8) flat out vec2 leaves;  // How many are along a spray's side, and how far they blur into one.

layout(binding = 2) uniform sampler2D sunlight;

void main() {
    int kind = int(placement.w);
    vec3 quirks = quirks_of(placement), facing = emit_object(placement, position, normal);
    mark = color.rgb;
    own = position * object_size(kind, quirks);
    bool is_bark = mark == vec3(0.0), is_leaf = !is_bark && mark.b < 0.5;
    albedo = is_bark ? BARK : object_color(kind, quirks);

    // A tree's sun is that of the treetops at its top, and that of the ground beside it at its foot.
    float up = smoothstep(0.0, 1.1, position.y);
    vec4 seen = filtered(sunlight, placement.xz - vec2(2.5, 0.0));
    float sun = mix(seen.x, seen.y, is_tree(kind) ? up : 0.5 * up), sky = mix(seen.z, 1.2, up);
    // Each corner of a spray is in more or less of the others' shade.
    float shade = mix(0.45, 1.3, unit_float(hash(ivec3(40.0 * position))));
    // Light comes through leaves, so their shaded side is not dark.
    light = is_leaf ? near_light(normalize(facing + 0.25 * LEVEL_SUN), sun, sky) * mix(0.5, 0.8, up) * shade : near_light(facing, sun * (is_bark ? 0.6 : 1.0), sky);
    float pixel = 2.0 * cells_away(model_position) / abs(frame.projection[1][1] * frame.resolution.y);
    leaves = vec2(kind == CONIFER ? 16.0 : kind == PALM ? 12.0 : 8.0, smoothstep(0.06, 0.2, pixel));
    vec3 air = through_haze(vec3(0.0), model_position);
    haze = vec4(air, 2.0 * (through_haze(vec3(0.5), model_position).r - air.r));
}
