// What the field's materials look like. To add one, add an entry to MATERIALS and write its index
// in field.comp. Colours are linear.

struct Look {
    vec3 dark, light;  // Noise picks a colour between these.
    float bumps;       // How much of the fine relief shows.
};

struct Material {
    Look bare;
    Look snowy;
    float grip;     // The steepest slope that holds snow, as a share of `snow_slope`.
    bool is_alive;  // It fades as it climbs, and gives way to rock where it is too steep.
    vec3 label;     // Its colour when `show` is `material`.
};

const int ROCK = 0, BOULDER = 1, GRASS = 2, SNOW = 3;

const Material MATERIALS[] = {
    // Rock: snow lodges on its ledges.
    Material(Look(vec3(0.055, 0.052, 0.055), vec3(0.27, 0.225, 0.18), 1.0),
             Look(vec3(0.80, 0.83, 0.88), vec3(0.88, 0.89, 0.91), 0.22), 1.0, false, vec3(0.3, 0.3, 0.3)),
    // Boulder: paler, and so round that snow keeps to a cap.
    Material(Look(vec3(0.12, 0.12, 0.11), vec3(0.33, 0.31, 0.27), 0.6),
             Look(vec3(0.84, 0.86, 0.90), vec3(0.90, 0.91, 0.92), 0.08), 0.9, false, vec3(0.9, 0.25, 0.03)),
    // Grass: its stalks hold snow well, and tint it.
    Material(Look(vec3(0.028, 0.07, 0.014), vec3(0.13, 0.19, 0.03), 0.3),
             Look(vec3(0.76, 0.79, 0.80), vec3(0.88, 0.89, 0.90), 0.15), 1.0, true, vec3(0.08, 0.5, 0.05)),
    // Piled snow: old and bluish where no fresh snow covers it.
    Material(Look(vec3(0.72, 0.78, 0.86), vec3(0.84, 0.87, 0.91), 0.12),
             Look(vec3(0.85, 0.87, 0.91), vec3(0.90, 0.91, 0.92), 0.06), 1.0, false, vec3(0.75, 0.85, 1.0)),
};
const int MATERIAL_COUNT = MATERIALS.length();
