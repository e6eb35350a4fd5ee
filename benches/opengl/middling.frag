void mainImage(out vec4 color, in vec2 pixel) {
    vec2 place = 3.0 * pixel / iResolution.y;
    for (int wave = 1; wave <= 4; wave++) {
        place += sin(float(wave) * place.yx + iTime) / float(wave);
    }
    color = vec4(0.5 + 0.5 * cos(place.xyx + vec3(0.0, 2.0, 4.0)), 1.0);
}
