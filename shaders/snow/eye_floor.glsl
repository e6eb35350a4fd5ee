// How low the camera may go. The file that includes it defines height_at.
#include "pivot.glsl"

layout(binding = 2) uniform sampler2D tops;

float height_at(vec2 place);

float field_height(vec2 place) {
    return outward(place) < NEAR + 2.0 * VOXEL ? map_at(tops, place, NEAR).r : VALLEY_FLOOR;
}

// The land moves as the eye closes in, so the eye is lowered in steps until it meets it.
float lowest_eye(vec2 place) {
    if (length(place) > FOCUS_DISTANCE) return height_at(place);
    vec3 eye = vec3(place.x, FOCUS_DISTANCE, place.y);
    while (eye.y > -2.0) {
        vec3 point = eye + pivot_for(eye);
        float gap = point.y - height_at(point.xz);
        if (gap < 0.5 * VOXEL) break;
        eye.y -= clamp(0.25 * gap, 0.5 * VOXEL, 6.0 * VOXEL);
    }
    return eye.y;
}
