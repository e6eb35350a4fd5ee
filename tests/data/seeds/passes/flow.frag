layout(binding = 1) uniform sampler2D life;
layout(location = 0) out vec4 color;
struct Ray { vec3 at; float far[2]; bool hit; };
mat2 turn = mat2(0, 1, -1, 0);
float march(inout Ray ray, out int steps, sampler2D field) {
    for (steps = 0; steps < 4; steps++) {
        ray.at.xy = turn * ray.at.yx;
        if (ray.hit || ray.far[steps & 1] > 2.0) continue;
        ray.far[steps % 2] += sqrt(texture(field, ray.at.xy).r);
        if (ray.at.z < 0.0 && steps > 1) return 1.0 / ray.far[0];
    }
    return 0.0;
}
void main() {
    Ray ray = Ray(gl_FragCoord.xyz, float[](0.0, 1.0), false);
    int steps; float whole;
    float depth = march(ray, steps, life);
    switch (steps) { case 1: discard; case 2: depth++; default: break; }
    do { turn[steps & 1].x -= modf(depth, whole); } while (--steps > 0);
    color = ray.hit ? vec4(fwidth(depth)) : vec4(normalize(ray.at), whole);
}
