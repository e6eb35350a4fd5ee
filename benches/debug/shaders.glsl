// Ten shaders, each after a line that starts with "// Shader: ". Every function takes the pixel's
// place, so that any of them can be replaced by `return p.x;`.

// Shader: waves and a polynomial
float waves(vec2 p) {
    float sum = 0.0;
    for (float i = 1.0; i < 17.0; i++) sum += sin(p.x * i + cos(p.y * i)) / i;
    return sum;
}
float polynomial(vec2 p) {
    vec2 sum = p;
    for (float i = 1.0; i < 41.0; i++) sum = sum.yx * p + 1.0 / i;
    return sum.x + sum.y;
}
float vignette(vec2 p) { return smoothstep(0.9, 0.2, length(p - 0.5)); }
#define SUM waves(p) + polynomial(p) + vignette(p)

// Shader: lookups and arithmetic
float blur(vec2 p) {
    float sum = 0.0;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++) sum += texture(sheet, p + 0.01 * vec2(x, y)).r;
    return sum;
}
float folds(vec2 p) {
    for (int i = 0; i < 60; i++) p = abs(p.yx * 1.1) - vec2(0.6, 0.4);
    return p.x + p.y;
}
#define SUM blur(p) + folds(p)

// Shader: a few lookups and much arithmetic
float stain(vec2 p) { return texture(sheet, p).r + texture(sheet, 3.0 * p).r; }
float inversions(vec2 p) {
    vec3 q = vec3(p, 0.3);
    for (int i = 0; i < 70; i++) q = abs(q) / dot(q, q) - vec3(0.5, 0.8, 0.6);
    return q.x;
}
#define SUM stain(p) + inversions(p)

// Shader: noises
float clouds(vec2 p) {
    float sum = 0.0;
    for (float scale = 1.0; scale < 40.0; scale *= 2.0) sum += simplex(vec3(p * scale, scale)) / scale;
    return sum;
}
float grain(vec2 p) { return simplex(vec3(90.0 * p, 0.5)); }
float specks(vec2 p) { return unit_float(hash(ivec2(900.0 * p))); }
#define SUM clouds(p) + grain(p) + specks(p)

// Shader: a march
float field(vec2 p) { return 0.2 * sin(3.0 * p.x) * sin(5.0 * p.y) + 0.05 * sin(17.0 * p.x + p.y); }
float march(vec2 p) {
    float t = 0.0;
    for (int i = 0; i < 32; i++) t += 0.5 * (1.0 - 0.3 * t - field(p * t));
    return t;
}
float slope(vec2 p) { return field(p + vec2(0.01, 0)) + field(p + vec2(0, 0.01)) - 2.0 * field(p); }
float occlusion(vec2 p) {
    float sum = 0.0;
    for (float i = 1.0; i < 13.0; i++) sum += field(p + 0.05 * i) / i;
    return sum;
}
#define SUM march(p) + slope(p) + occlusion(p)

// Shader: a loop that ends early
float escape(vec2 p) {
    vec2 c = 2.6 * p - vec2(2.0, 1.3), z = c;
    for (float i = 0.0; i < 600.0; i++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (dot(z, z) > 4.0) return i;
    }
    return 0.0;
}
float palette(vec2 p) {
    vec3 color = 0.5 + 0.5 * cos(p.x + p.y * vec3(1, 2, 3));
    return dot(pow(color, vec3(2.2)), vec3(0.3));
}
#define SUM escape(p) + palette(p)

// Shader: cells
float cells(vec2 p) {
    float nearest = 9.0;
    for (int i = 0; i < 25; i++) {
        ivec2 cell = ivec2(8.0 * p) + ivec2(i % 5, i / 5) - 2;
        uint luck = hash(cell);
        nearest = min(nearest, distance(8.0 * p, cell + vec2(unit_float(luck), unit_float(hash(luck)))));
    }
    return nearest;
}
float rays(vec2 p) {
    float sum = 0.0;
    for (float i = 0.0; i < 6.0; i++) sum += atan(p.y - 0.1 * i, p.x + 0.1);
    return sum;
}
#define SUM cells(p) + rays(p)

// Shader: lights and turns
float lights(vec2 p) {
    float sum = 0.0;
    for (float i = 1.0; i < 25.0; i++) {
        vec3 toward = normalize(vec3(p - 0.04 * i, 0.4));
        sum += pow(toward.z, 20.0 + i) * exp(-p.y * i);
    }
    return sum;
}
float turns(vec2 p) {
    mat3 turn = mat3(0.8, 0.6, p.x, -0.6, 0.8, p.y, 0.1, -p.x, 0.5);
    vec3 q = vec3(p, 1);
    for (int i = 0; i < 40; i++) q = fract(turn * q);
    return q.x;
}
#define SUM lights(p) + turns(p)

// Shader: an array
float histogram(vec2 p) {
    float bins[16];
    for (int i = 0; i < 16; i++) bins[i] = 0.0;
    for (float i = 1.0; i < 49.0; i++) bins[int(fract(p.x * i + p.y) * 15.0)] += i;
    return bins[int(15.0 * p.y)];
}
float rings(vec2 p) {
    float sum = 0.0;
    for (float i = 1.0; i < 13.0; i++) sum += cos(30.0 * length(p - 0.07 * i));
    return sum;
}
#define SUM histogram(p) + rings(p)

// Shader: a volume
float fog(vec2 p) {
    float light = 1.0;
    for (float t = 0.0; t < 1.0; t += 0.0625) light *= 1.0 - 0.1 * texture(volume, vec3(p * t, t)).r;
    return light;
}
float stars(vec2 p) {
    float sum = 0.0;
    for (float i = 1.0; i < 21.0; i++) sum += fract(437.5 * sin(dot(floor(p * 9.0 * i), vec2(12.3, 7.7))));
    return sum;
}
#define SUM fog(p) + stars(p)
