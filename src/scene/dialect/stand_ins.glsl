// Procedural images that take the place of missing media. `place` runs from (0, 0) at the top left
// of the file to (1, 1). Colours are as a file stores them, in sRGB.
#include <vkmarble/color.glsl>
#include <vkmarble/frame.glsl>

// Jarzynski and Olano's pcg4d (2020).
vec4 random_bytes(ivec3 texel) {
    uvec4 v = uvec4(texel, 1) * 1664525u + 1013904223u;
    for (int round = 0; round < 2; round++) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> 16;
    }
    return vec4(v >> 24) / 255.0;
}

vec4 grey_bytes(ivec3 texel) {
    return vec4(random_bytes(texel).rrr, 1.0);
}

// Green and alpha repeat red and blue, 37 texels to the right and 17 down. Shaders rely on that to
// read two layers of 3D noise at once.
vec4 layered_bytes(ivec3 texel, int side) {
    vec4 here = random_bytes(texel);
    vec4 before = random_bytes((texel - ivec3(37, 17, 0)) & (side - 1));
    return vec4(here.r, before.r, here.b, before.b);
}

// Noise with little at low frequencies: each texel's rank among its neighbours.
vec4 blue_bytes(ivec3 texel, int side) {
    vec4 here = random_bytes(texel);
    vec4 rank = random_bytes(texel + ivec3(0, 0, 1));
    for (int i = 0; i < 9; i++) {
        ivec3 neighbor = (texel + ivec3(i % 3 - 1, i / 3 - 1, 0)) & (side - 1);
        rank += vec4(greaterThan(here, random_bytes(neighbor)));
    }
    return rank / 9.0;
}

// Bryce Bayer's ordered dither (1973), 8 texels a side.
vec4 bayer_level(ivec3 texel) {
    int rank = 0;
    for (int bit = 0; bit < 3; bit++) {
        rank = rank << 2 | ((texel.x ^ texel.y) >> bit & 1) << 1 | (texel.y >> bit & 1);
    }
    return vec4(vec3(float(rank) / 64.0), 1.0);
}

// Value noise in 0..1 that repeats where `place` passes 1.
float tiling_noise(vec2 place, int cells, int seed) {
    vec2 point = place * float(cells);
    vec2 blend = smoothstep(0.0, 1.0, fract(point));
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec2 weight = mix(1.0 - blend, blend, vec2(corner));
        ivec2 cell = (ivec2(floor(point)) + corner) & (cells - 1);
        sum += weight.x * weight.y * random_bytes(ivec3(cell, seed)).r;
    }
    return sum;
}

float tiling_fractal(vec2 place, int seed) {
    float sum = 0.5;
    for (int octave = 0; octave < 6; octave++) {
        sum += 0.55 * pow(0.7, float(octave)) * (tiling_noise(place, 4 << octave, seed) - 0.5);
    }
    return clamp(sum, 0.0, 1.0);
}

vec4 between(int dark, int light, float level) {
    ivec3 shifts = ivec3(16, 8, 0);
    vec3 color = mix(vec3(ivec3(dark) >> shifts & 255), vec3(ivec3(light) >> shifts & 255), level);
    return vec4(color / 255.0, 1.0);
}

vec4 mottled(vec2 place, int dark, int light) {
    return between(dark, light, tiling_fractal(place, dark));
}

vec4 wood_color(vec2 place) {
    float ring = fract(12.0 * place.y + 1.5 * tiling_noise(place, 4, 1));
    return between(0x4a2410, 0xb07840, 0.4 * ring + 0.6 * tiling_fractal(place * vec2(1, 8), 2));
}

// Steven Worley's cells (1996).
vec4 pebble_level(vec2 place) {
    float nearest = 1.0;
    for (int i = 0; i < 9; i++) {
        ivec2 cell = ivec2(16.0 * place) + ivec2(i % 3 - 1, i / 3 - 1);
        vec2 middle = vec2(cell) + random_bytes(ivec3(cell & 15, 0)).xy;
        nearest = min(nearest, distance(16.0 * place, middle));
    }
    return vec4(vec3(0.8 * (1.0 - nearest) * (1.0 - nearest) + 0.1), 1.0);
}

vec4 star_color(vec2 place, ivec3 texel) {
    vec4 chance = random_bytes(texel);
    return mottled(place, 0x000004, 0x141828) + vec4(vec3(step(0.99, chance.r) * chance.g), 0.0);
}

// Six frames of a bouncing ball, each 40 texels wide, on nothing.
vec4 sprite_color(ivec3 texel) {
    vec2 middle = vec2(20.0, 16.0 + 3.0 * sin(float(texel.x / 40)));
    bool is_inside = texel.x < 240 && distance(vec2(texel.x % 40, texel.y), middle) < 10.0;
    return is_inside ? vec4(1.0, 0.6, 0.8, 1.0) : vec4(0.0);
}

// Hills under a sky.
vec4 view_color(vec2 place) {
    float grain = tiling_fractal(place, 3);
    if (place.y > 0.45 + 0.25 * tiling_noise(vec2(place.x, 0.0), 4, 4)) {
        return between(0x202818, 0xa09860, grain);
    }
    return between(0x4878c0, 0xf0f0f0, smoothstep(0.4, 1.1, grain + 0.6 * place.y));
}

// A ball that swings before those hills.
vec4 film_color(vec2 place, float time) {
    vec2 offset = (place - vec2(0.5 + 0.25 * sin(time), 0.55)) * vec2(16.0 / 9.0, 1.0) / 0.25;
    if (dot(offset, offset) < 1.0) {
        return between(0x601810, 0xffc8a0, max(1.0 - 0.7 * length(offset + 0.4), 0.0));
    }
    return view_color(place);
}

vec4 sky_color(vec2 place, int face) {
    vec2 p = 2.0 * place - 1.0;
    vec3 toward = normalize(vec3[](
        vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y),
        vec3(p.x, -1, -p.y), vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1))[face]);
    float grain = tiling_fractal(0.2 * toward.xz / (abs(toward.y) + 0.3), 5);
    vec4 sky = between(0x4878c0, 0xf0f0f0, smoothstep(0.3, 1.2, grain + 0.5 * (1.0 - toward.y)));
    sky.rgb += pow(max(dot(toward, vec3(0.6, 0.64, 0.48)), 0.0), 200.0);
    return mix(between(0x282418, 0x888060, grain), sky, smoothstep(-0.03, 0.03, toward.y));
}

// Two beats a second. The first row is the spectrum, and the second the waveform.
vec4 beat_level(ivec3 texel, float time) {
    float x = float(texel.x) / 512.0;
    float beat = exp(-4.0 * fract(2.0 * time));
    float ripple = tiling_noise(vec2(x, time / 16.0), 64, 6);
    float spectrum = (0.55 + 0.2 * beat + 0.25 * ripple) * exp(-1.5 * x);
    float wave = 0.5 + (0.1 + 0.2 * beat) * sin(25.0 * x + 40.0 * time) + 0.2 * (ripple - 0.5);
    return vec4(texel.y == 0 ? spectrum : wave, 0.0, 0.0, 1.0);
}

// ASCII from ! to ` and from { to ~. Each hex digit is a point on a grid of 3 by 5, counted along
// the rows from the top left, and f lifts the pen.
const uvec2 STROKES[] = uvec2[](
    uvec2(0x17fddfffu, 0xffffffffu), uvec2(0x03f25fffu, 0xffffffffu), uvec2(0x1df35f9bu, 0xf2efffffu),  // ! " #
    uvec2(0x537b9f1du, 0xffffffffu), uvec2(0x00f2cfeeu, 0xffffffffu), uvec2(0xe314f6cdu, 0xb8ffffffu),  // $ % &
    uvec2(0x14ffffffu, 0xffffffffu), uvec2(0x24aeffffu, 0xffffffffu), uvec2(0x04acffffu, 0xffffffffu),  // ' ( )
    uvec2(0x3bf59f68u, 0xffffffffu), uvec2(0x4af68fffu, 0xffffffffu), uvec2(0xacffffffu, 0xffffffffu),  // * + ,
    uvec2(0x68ffffffu, 0xffffffffu), uvec2(0xddffffffu, 0xffffffffu), uvec2(0x2cffffffu, 0xffffffffu),  // - . /
    uvec2(0x02ec0f2cu, 0xffffffffu), uvec2(0x31dfceffu, 0xffffffffu), uvec2(0x0286ceffu, 0xffffffffu),  // 0 1 2
    uvec2(0x02ecf68fu, 0xffffffffu), uvec2(0x068f2effu, 0xffffffffu), uvec2(0x2068ecffu, 0xffffffffu),  // 3 4 5
    uvec2(0x20ce86ffu, 0xffffffffu), uvec2(0x02dfffffu, 0xffffffffu), uvec2(0x02ec0f68u, 0xffffffffu),  // 6 7 8
    uvec2(0x8602ecffu, 0xffffffffu), uvec2(0x44faafffu, 0xffffffffu), uvec2(0x44facfffu, 0xffffffffu),  // 9 : ;
    uvec2(0x56bfffffu, 0xffffffffu), uvec2(0x35f9bfffu, 0xffffffffu), uvec2(0x389fffffu, 0xffffffffu),  // < = >
    uvec2(0x3157afddu, 0xffffffffu), uvec2(0x78520cefu, 0xffffffffu), uvec2(0xc315ef68u, 0xffffffffu),  // ? @ A
    uvec2(0xc0157bdcu, 0xf67fffffu), uvec2(0x2139deffu, 0xffffffffu), uvec2(0x015bdc0fu, 0xffffffffu),  // B C D
    uvec2(0x20cef67fu, 0xffffffffu), uvec2(0x20cf67ffu, 0xffffffffu), uvec2(0x2139de87u, 0xffffffffu),  // E F G
    uvec2(0x0cf2ef68u, 0xffffffffu), uvec2(0x02f1dfceu, 0xffffffffu), uvec2(0x2bd9ffffu, 0xffffffffu),  // H I J
    uvec2(0x0cf26effu, 0xffffffffu), uvec2(0x0cefffffu, 0xffffffffu), uvec2(0xc072efffu, 0xffffffffu),  // K L M
    uvec2(0xc0e2ffffu, 0xffffffffu), uvec2(0x15bd931fu, 0xffffffffu), uvec2(0xc01576ffu, 0xffffffffu),  // N O P
    uvec2(0x15bd931fu, 0xaeffffffu), uvec2(0xc01576f7u, 0xefffffffu), uvec2(0x2137bdcfu, 0xffffffffu),  // Q R S
    uvec2(0x02f1dfffu, 0xffffffffu), uvec2(0x09db2fffu, 0xffffffffu), uvec2(0x0d2fffffu, 0xffffffffu),  // T U V
    uvec2(0x0c7e2fffu, 0xffffffffu), uvec2(0x0ef2cfffu, 0xffffffffu), uvec2(0x072f7dffu, 0xffffffffu),  // W X Y
    uvec2(0x02ceffffu, 0xffffffffu), uvec2(0x21deffffu, 0xffffffffu), uvec2(0x0effffffu, 0xffffffffu),  // Z [ backslash
    uvec2(0x01dcffffu, 0xffffffffu), uvec2(0x315fffffu, 0xffffffffu), uvec2(0xceffffffu, 0xffffffffu),  // ] ^ _
    uvec2(0x04ffffffu, 0xffffffffu), uvec2(0x21467adeu, 0xffffffffu), uvec2(0x1dffffffu, 0xffffffffu),  // ` { |
    uvec2(0x01487adcu, 0xffffffffu), uvec2(0x64a8ffffu, 0xffffffffu)  // } ~
);

// From `point` to the strokes of a character, in a cell of side 1. Small letters are low capitals.
float glyph_distance(vec2 point, int code) {
    bool is_small = code >= 97 && code <= 122;
    int index = is_small ? code - 65 : code > 122 ? code - 59 : code - 33;
    if (index < 0 || index >= STROKES.length()) {
        return 0.5;
    }
    vec2 spacing = vec2(0.14, is_small ? 0.09 : 0.125);
    float nearest = 0.5;
    vec2 from = vec2(-1.0);
    for (int i = 0; i < 16; i++) {
        uint digit = STROKES[index][i / 8] >> (28 - 4 * (i % 8)) & 15u;
        vec2 to = vec2(0.5, 0.75) + spacing * (vec2(digit % 3u, digit / 3u) - vec2(1, 4));
        if (digit != 15u && from.x >= 0.0) {
            vec2 line = to - from;
            float along = clamp(dot(point - from, line) / max(dot(line, line), 1e-6), 0.0, 1.0);
            nearest = min(nearest, distance(point, from + along * line));
        }
        from = digit == 15u ? vec2(-1.0) : to;
    }
    return nearest - 0.035;
}

// 16 by 16 characters. Red is the ink, green and blue the way out of it, and alpha the distance to it.
vec4 font_texel(vec2 place) {
    ivec2 cell = ivec2(16.0 * place);
    vec2 point = fract(16.0 * place);
    int code = 16 * cell.y + cell.x;
    float away = glyph_distance(point, code);
    vec2 slope = vec2(glyph_distance(point + vec2(0.01, 0.0), code),
                      glyph_distance(point + vec2(0.0, 0.01), code)) - away;
    return vec4(1.0 - smoothstep(-0.008, 0.008, away), 0.5 + 50.0 * slope, 0.5 + away);
}
