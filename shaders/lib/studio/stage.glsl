// The stage is model space, scaled so that the meshes lie within the unit ball.
uniform sampler2D studio_bounds;

vec3 on_stage(vec3 position) {
    return position / texelFetch(studio_bounds, ivec2(0), 0).y;
}

// The y of the floor on the stage. The meshes' lowest point rests there.
float floor_height() {
    vec2 bounds = texelFetch(studio_bounds, ivec2(0), 0).xy;
    return bounds.x / bounds.y;
}

// `studio_floor_light` holds all of the endless floor, with most texels near the middle.
const float FLOOR_FOCUS = 1.4;

vec2 floor_place(vec2 point) {
    return 0.5 + 0.5 * point * inversesqrt(FLOOR_FOCUS * FLOOR_FOCUS + dot(point, point));
}

vec3 floor_point(vec2 place) {
    vec2 disc = 2.0 * place - 1.0;
    return vec3(FLOOR_FOCUS * disc * inversesqrt(max(1.0 - dot(disc, disc), 1e-4)), floor_height()).xzy;
}

// Where a ray meets the floor. One that does not go down ends far away.
vec2 floor_hit(vec3 from, vec3 ray) {
    return from.xz + ray.xz * max(from.y - floor_height(), 0.0) / max(-ray.y, 1e-4);
}
