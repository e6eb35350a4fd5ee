layout(binding = 1) uniform sampler2D colors;

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    color = vec4(mix(vec3(uv, 0.5 + 0.5 * sin(iTime)), textureLod(colors, uv, 0.0).rgb, 0.3), 1.0);
    color.r += 20.0 * dFdy(uv.y * uv.y) * uv.x;
}
