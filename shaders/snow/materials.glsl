// What the field's materials look like. To add one, add an entry to MATERIALS and write its index
// in field.comp. Colours are linear.

struct Look {
    vec3 dark, light;  // Noise picks a colour between these.
    float bumps;       // How much of the fine relief shows.
};

struct Substance {
    Look bare;
    Look snowy;
    float grip;     // The steepest slope that holds snow, as a share of `snow_slope`.
    bool is_alive;  // It fades as it climbs, and gives way to rock where it is too steep.
    vec3 label;     // Its colour when `show` is `material`.
};

const int ROCK = 0, BOULDER = 1, GRASS = 2, SNOW = 3;

const Substance MATERIALS[] = {
    // Rock: snow lodges on its ledges.
    Substance(Look(vec3(0.025, 0.028, 0.034), vec3(0.205, 0.2, 0.185), 1.0),
              Look(vec3(0.80, 0.83, 0.88), vec3(0.88, 0.89, 0.91), 0.15), 1.0, false, vec3(0.3, 0.3, 0.3)),
    // Boulder: paler, and so smooth that snow keeps to a cap.
    Substance(Look(vec3(0.07, 0.075, 0.065), vec3(0.30, 0.29, 0.24), 0.8),
              Look(vec3(0.84, 0.86, 0.90), vec3(0.90, 0.91, 0.92), 0.08), 0.9, false, vec3(0.9, 0.25, 0.03)),
    // Grass: its stalks hold snow well, and tint it.
    Substance(Look(vec3(0.04, 0.08, 0.02), vec3(0.17, 0.23, 0.05), 0.3),
              Look(vec3(0.76, 0.79, 0.80), vec3(0.88, 0.89, 0.90), 0.12), 1.0, true, vec3(0.08, 0.5, 0.05)),
    // Piled snow: old and bluish where no fresh snow covers it.
    Substance(Look(vec3(0.72, 0.78, 0.86), vec3(0.84, 0.87, 0.91), 0.12),
              Look(vec3(0.85, 0.87, 0.91), vec3(0.90, 0.91, 0.92), 0.06), 1.0, false, vec3(0.75, 0.85, 1.0)),
};

// An unknown index gives the first entry.
Substance material_of(int index) {
    Substance found = MATERIALS[0];
    for (int entry = 1; entry < MATERIALS.length(); ++entry) {
        if (entry == index) found = MATERIALS[entry];
    }
    return found;
}
