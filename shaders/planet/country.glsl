// The climate and the biome of the worn level.
#include "bake.glsl"
#include "worn.glsl"

layout(binding = 9) uniform sampler2D unworn;
layout(binding = 10) uniform sampler2D shores;

// As dry land, even where water covers it.
Place land_at(vec2 cell, Spot spot) {
    vec2 shore = filtered(shores, cell).xy;
    vec2 fields = filtered(unworn, cell).xy;
    float humidity = fields.y;
    // A river waters its banks, even in a desert.
    humidity = mix(humidity, max(humidity, 0.45), smoothstep(0.1, 0.7, shore.x));
    // The climate is that of the heights before they were worn, so the snow is where the globe has it.
    return place_on_land(spot.ground, humidity, temperature_at(from_level(cell / CELLS), fields.x, humidity), shore.y);
}

// What a sea as deep as the water here would be like, in the same climate.
Biome water_at(Spot spot, Place land) {
    float depth = max(spot.water - spot.ground, 1e-6);
    // Fresh water is darker for its depth, and freezes sooner.
    Biome biome = spot.is_sea ? biome_of(-depth, land.temperature, 0.0) : biome_of(-0.006 - 4.0 * depth, land.temperature - 6.0, 0.0);
    biome.kind = spot.is_sea || biome.kind == ICE ? biome.kind : FRESH_WATER;
    return biome;
}
