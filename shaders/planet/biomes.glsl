// What covers the ground, after Robert Whittaker's diagram of temperature against rainfall.
#include <vkmarble/color.glsl>
#include "parameters.glsl"

const int DEEP_SEA = 0, SHALLOW_SEA = 1, BEACH = 2, BARE_ROCK = 3, ICE = 4, TUNDRA = 5, TAIGA = 6,
          GRASSLAND = 7, TEMPERATE_FOREST = 8, DESERT = 9, SAVANNA = 10, RAINFOREST = 11, FRESH_WATER = 12;

// The four layers of the ground, as the image `splat` weighs them.
const vec4 SOIL = vec4(1, 0, 0, 0), STONE = vec4(0, 1, 0, 0), SAND = vec4(0, 0, 1, 0), SNOW = vec4(0, 0, 0, 1);

struct Biome {
    int kind;
    vec3 color;
    vec4 layers;
    vec3 growth;  // Trees, shrubs and rocks in a thousand cells.
};

// One line of the diagram. The kind changes at `line`, while the colour and the growth fade over
// `blur` to either side of it, so woods thin out toward their edges.
Biome border(Biome below, Biome above, float value, float line, float blur) {
    float part = smoothstep(line - blur, line + blur, value);
    return Biome(value < line ? below.kind : above.kind,
                 mix(below.color, above.color, part),
                 mix(below.layers, above.layers, part),
                 mix(below.growth, above.growth, part));
}

// `altitude` is the height above sea level.
Biome biome_of(float altitude, float temperature, float humidity) {
    Biome deep_sea   = Biome(DEEP_SEA,         hex_color(0x0b2c5c), SAND,  vec3(0));
    Biome shallows   = Biome(SHALLOW_SEA,      hex_color(0x14608a), SAND,  vec3(0));
    Biome lagoon     = Biome(SHALLOW_SEA,      hex_color(0x3fb0b0), SAND,  vec3(0));
    Biome beach      = Biome(BEACH,            hex_color(0xdccb9a), SAND,  vec3(2, 0, 1));
    Biome bare_rock  = Biome(BARE_ROCK,        hex_color(0x7f776e), STONE, vec3(0, 0, 3));
    Biome ice        = Biome(ICE,              hex_color(0xeef3f8), SNOW,  vec3(0, 0, 0.2));
    Biome floes      = Biome(ICE,              hex_color(0xaccbe0), SNOW,  vec3(0));
    Biome tundra     = Biome(TUNDRA,           hex_color(0x8a8768), SOIL,  vec3(0, 3, 3));
    Biome taiga      = Biome(TAIGA,            hex_color(0x3c5a3c), SOIL,  vec3(45, 1, 1));
    Biome grassland  = Biome(GRASSLAND,        hex_color(0x84a050), SOIL,  vec3(0.8, 2, 0.5));
    Biome forest     = Biome(TEMPERATE_FOREST, hex_color(0x487236), SOIL,  vec3(40, 3, 0.6));
    Biome desert     = Biome(DESERT,           hex_color(0xd9b77e), SAND,  vec3(0, 2.5, 1));
    Biome savanna    = Biome(SAVANNA,          hex_color(0xaaa256), SOIL,  vec3(2.5, 3, 0.5));
    Biome rainforest = Biome(RAINFOREST,       hex_color(0x2c6429), SOIL,  vec3(45, 3, 0));

    // Each band of temperature, from dry to wet.
    Biome hot = border(border(desert, savanna, humidity, 0.35, 0.1), rainforest, humidity, 0.58, 0.09);
    Biome mild = border(border(desert, grassland, humidity, 0.25, 0.1), forest, humidity, 0.49, 0.09);
    Biome cold = border(tundra, taiga, humidity, 0.38, 0.09);

    Biome land = border(border(tundra, cold, temperature, -2.0, 3.0), mild, temperature, 8.0, 3.0);
    land = border(land, hot, temperature, 21.0, 3.0);
    land = border(land, bare_rock, altitude, 0.145, 0.045);
    land = border(beach, land, altitude, 0.002, 0.0015);
    land = border(ice, land, temperature, -7.0, 1.5);

    Biome sea = border(border(deep_sea, shallows, altitude, -0.06, 0.06), lagoon, altitude, 0.0, 0.022);
    sea = border(border(ice, floes, temperature, -15.0, 4.0), sea, temperature, -13.0, 0.25);
    return altitude < 0.0 ? sea : land;
}

bool is_water(Biome biome) {
    return biome.kind <= SHALLOW_SEA;
}
