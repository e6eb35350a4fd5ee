void mainImage(out vec4 color, in vec2 pixel) {
    vec3 ray = normalize(vec3(2.0 * pixel - iResolution.xy, iResolution.y));
    float depth = 0.0;
    for (int round = 0; round < 40; round++) {
        vec3 point = depth * ray + vec3(0.0, 1.0, iTime);
        depth += 0.5 * (1.0 + dot(sin(point), cos(point.yzx)));
    }
    color = vec4(vec3(exp(-0.1 * depth)), 1.0);
}
