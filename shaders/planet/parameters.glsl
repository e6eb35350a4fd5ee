// The scene's parameters. A change bakes again only the images whose shaders read it.
layout(push_constant) uniform Params {
    uint seed;         // Each one is another planet. @range(0, 100) @default(1)
    float radius;      // Of the sphere in noise space: larger gives more continents. @range(0.4, 3) @default(1)
    float sea_level;   // The height of the coast. @range(0.3, 0.7) @default(0.5)
    float mountains;   // How high the chains rise. @range(0, 1.5) @default(1)
    float warmth;      // Degrees Celsius, added everywhere. @range(-30, 20) @default(0)
    float rainfall;    // Humidity, added everywhere. @range(-0.5, 0.5) @default(0)
    vec2 site;         // The level's latitude and longitude. Click the globe or the map. @pick @range(-180, 180) @default(42, 106)
    float level_span;  // The level's side, in degrees. @range(2, 30) @default(10)
    float erosion;     // How far water has worn the level. @range(0, 2) @default(1)
    float relief;      // How tall and steep the level is. @range(0.2, 2) @default(1)
    float density;     // How many objects the level has. @range(0, 3) @default(1)
    float tree_slope;  // No tree stands on a steeper slope, in degrees. @range(0, 90) @default(38)
    float clouds;      // How much of the globe they hide. @range(0, 1) @default(0.4)
};
