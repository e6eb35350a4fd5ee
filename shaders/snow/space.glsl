// Where texels lie. Nothing here knows an image's size, so drafts and other sizes just work.

const float VALLEY_FLOOR = -0.27;
// The side of a voxel at full size, as a unit for small lengths.
const float VOXEL = 2.0 / 288.0;
// In one unit, as `metres` in scene.toml has it.
const float METRES = 600.0;
// Half the width of the maps of the field, and of those of the ranges around it.
const float NEAR = 1.0, FAR = 6.0;

// The mesh is centred on the volume, whose longest side spans -1..1.
float voxel_side(ivec3 size) {
    return 2.0 / float(max(size.x, max(size.y, size.z)));
}

vec3 voxel_position(ivec3 voxel, ivec3 size) {
    return (vec3(voxel) + 0.5 - 0.5 * vec3(size)) * voxel_side(size);
}

vec4 volume_at(sampler3D volume, vec3 position) {
    ivec3 size = textureSize(volume, 0);
    return textureLod(volume, position / (voxel_side(size) * vec3(size)) + 0.5, 0.0);
}

// A map is a 2D image of the ground from above, and a place is an x and a z.
vec2 texel_place(ivec2 texel, ivec2 size, float reach) {
    return ((vec2(texel) + 0.5) / vec2(size) * 2.0 - 1.0) * reach;
}

vec4 map_at(sampler2D map, vec2 place, float reach) {
    return textureLod(map, place * (0.5 / reach) + 0.5, 0.0);
}

// Half the side of the square about the origin that a place lies on.
float outward(vec2 place) {
    return max(abs(place.x), abs(place.y));
}

// From 1 at `low` to 0 at `high`. GLSL leaves smoothstep undefined with its edges swapped.
float fade_out(float low, float high, float value) {
    return 1.0 - smoothstep(low, high, value);
}

// In degrees: 0 is level, 90 is a wall, and more is an overhang.
float slope_of(vec3 normal) {
    return degrees(acos(clamp(normal.y, -1.0, 1.0)));
}
