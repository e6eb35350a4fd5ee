void mainImage(out vec4 color, in vec2 pixel) {
    vec2 place = pixel / iResolution.xy;
    color = vec4(place, 0.5 + 0.5 * sin(iTime + 6.0 * place.x), 1.0);
}
