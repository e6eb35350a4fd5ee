// The planet itself. survey() says what lies in any direction, and the globe, the maps and the
// level all ask it, so they agree. Its noises are solid, so a sphere cut from them has no seam.
#include <vkmarble/fractal.glsl>
#include "biomes.glsl"

struct Place {
    float height;       // 0..1, with the coast at sea_level.
    float humidity;     // 0..1.
    float temperature;  // The year's mean, in degrees Celsius.
    Biome biome;
};

// Each noise of each seed has its own region of noise space. Any distinct numbers will do.
const int CONTINENT_NOISE = 0, RELIEF_NOISE = 1, HUMIDITY_NOISE = 2, OBJECT_NOISE = 4, CLOUD_NOISE = 7;

vec3 noise_point(vec3 direction, int noise) {
    return direction * radius + 32.0 * unit_vec3(hash(ivec2(seed, noise)));
}

// How many octaves an image can show when its texels are `spacing` radians apart.
int octaves_for(float spacing) {
    return clamp(int(round(-log2(spacing * radius))), 5, 13);
}

// Bends the extremes towards 0 and 1, which they never reach. A clamp would cut them flat.
float squeezed(float height) {
    const float LOW = 0.01, HIGH = 0.88;
    float under = max(LOW - height, 0.0), over = max(height - HIGH, 0.0);
    return height + under * under / (under + LOW) - over * over / (over + 1.0 - HIGH);
}

float height_at(vec3 direction, int octaves) {
    // The first noise: continents. Above zero it is land, which is flatter than the sea bed.
    float land = fbm(noise_point(direction, CONTINENT_NOISE) * 0.85, octaves, 2.0, 0.55) - 0.11;
    float base = 0.5 + land * (land > 0.0 ? 0.2 : 0.55);

    // The second: relief. Its broad crests say where the chains run, and its fine ones are the
    // peaks, which shrink to hills away from a chain and to ridges under the sea.
    vec3 point = noise_point(direction, RELIEF_NOISE);
    float chain = smoothstep(0.48, 1.0, ridged(point, 2, 2.3, 0.2, 2.0));
    float peaks = ridged(point * 7.5, octaves - 3, 2.1, 0.43, 1.9);
    float rise = mountains * mix(0.05, 0.28, chain * chain) * mix(0.35, 1.0, smoothstep(-0.08, 0.1, land));
    return squeezed(base + rise * (peaks * peaks + 0.28 * chain - 0.08));
}

float humidity_at(vec3 direction, int octaves) {
    // The third noise, over belts: air rises and rains at 0 and 60 degrees, and sinks dry at 30.
    float belts = cos(6.3 * asin(clamp(direction.y, -1.0, 1.0)));
    float weather = fbm(noise_point(direction, HUMIDITY_NOISE) * 1.7, octaves - 1, 2.0, 0.74);
    return clamp(0.52 + rainfall + 0.15 * belts + 1.05 * weather, 0.0, 1.0);
}

float temperature_at(vec3 direction, float height, float humidity) {
    float polar = direction.y * direction.y;
    float by_latitude = 29.0 - 22.0 * polar - 26.0 * polar * polar * polar;
    // Wet places are cloudy and cooler, which also keeps the ice caps from being round.
    return warmth + by_latitude - 135.0 * max(height - sea_level, 0.0) - 12.0 * (humidity - 0.5);
}

// What follows from a height and a humidity.
Place place_at(vec3 direction, float height, float humidity) {
    float temperature = temperature_at(direction, height, humidity);
    return Place(height, humidity, temperature, biome_of(height - sea_level, temperature, humidity));
}

// The same for dry ground in a level, where a river's plain may lie as low as a beach, far from the
// sea. `coast` is 1 at the sea, and 0 inland.
Place place_on_land(float height, float humidity, float temperature, float coast) {
    float altitude = max(height - sea_level, 0.005 * (1.0 - coast));
    return Place(height, humidity, temperature, biome_of(altitude, temperature, humidity));
}

Place survey(vec3 direction, int octaves) {
    return place_at(direction, height_at(direction, octaves), humidity_at(direction, octaves));
}
