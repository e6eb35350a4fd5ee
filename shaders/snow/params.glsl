// Every shader of the scene shares this block. An image is baked again only when a member that its
// shader reads changes. Lengths are in the mesh's units: it spans -1..1, and heights are its y.
layout(push_constant) uniform Params {
    int show;             // What to draw. @choices(shaded, cover, material, cells) @default(shaded)
    float snow_line;      // No snow lies below this height. @range(-0.35, 0.35) @default(-0.2)
    float freeze_height;  // Above this height only the slope decides. @range(-0.35, 0.35) @default(0.02)
    float snow_slope;     // The steepest rock that holds snow, in degrees. @range(0, 90) @default(57)
    float patchiness;     // How far noise moves the snow's edge. @range(0, 2) @default(1)
    float snow_depth;     // How deep snow piles up. @range(0, 0.04) @default(0.01)
    float grass_line;     // No grass grows above this height. @range(-0.35, 0.35) @default(0.02)
    float grass_slope;    // The steepest grass of the valleys, in degrees. @range(0, 90) @default(50)
    int seed;             // Another number gives other mountains. @range(0, 99) @default(1) @group(Land)
    float relief;         // The height of the mountains. @range(0, 0.5) @default(0.48) @group(Land)
    float erosion;        // The depth of the gullies. @range(0, 2) @default(1) @group(Land)
    float crags;          // How far cliffs bulge and overhang. @range(0, 2) @default(1) @group(Land)
    float boulders;       // How many boulders there are. @range(0, 1) @default(0.5) @group(Land)
    float roughness;      // Bumps that are finer than the mesh. @range(0, 2) @default(1) @group(Land)
    float sun_azimuth;    // Degrees from +z towards +x. @range(-180, 180) @default(75) @group(Light)
    float sun_elevation;  // Degrees above the horizon. @range(2, 90) @default(20) @group(Light)
    float sun_size;       // The sun's width in degrees, which softens shadows. @range(0.5, 20) @default(4) @group(Light)
    float haze;           // How thick the air is. @range(0, 4) @default(1) @group(Light)
    float exposure;       // The picture's brightness. @range(0.2, 3) @default(1) @group(Light)
};

const int SHADED = 0, COVER = 1, MATERIAL = 2, CELLS = 3;
