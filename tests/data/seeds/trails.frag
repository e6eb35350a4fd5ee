#iChannel0 "self"
#iChannel0::WrapMode "Repeat"
void mainImage(out vec4 c, in vec2 p) {
    vec2 uv = p / iResolution.xy;
    c = 0.5 * texture(iChannel0, uv) + vec4(0.5 * uv, 0.2 * sin(iTime), 1.0);
}
