//! What the site's own media are like, so that a stand-in has the same size and character.

use crate::scene::dialect::media::Kind;
use crate::scene::dialect::stand_in::StandIn;

/// The site names a file by a hash, whose start is enough.
pub fn stand_in_for(file: &str, kind: Kind) -> StandIn {
    let square = |name, side, color| StandIn::flat(name, [side; 2], color);
    match (kind, file.get(..8).unwrap_or_default()) {
        (Kind::Picture, "0a405623") => square("grey_noise", 64, "grey_bytes(texel)"),
        (Kind::Picture, "0c7bf5fe") => square("grey_noise", 256, "grey_bytes(texel)"),
        (Kind::Picture, "3083c722") => square("rgba_noise", 64, "layered_bytes(texel, 64)"),
        (Kind::Picture, "f735bee5") => square("rgba_noise", 256, "layered_bytes(texel, 256)"),
        (Kind::Picture, "cb49c003") => square("blue_noise", 1024, "blue_bytes(texel, 1024)"),
        (Kind::Picture, "85a6d686") => square("bayer", 8, "bayer_level(texel)"),
        (Kind::Picture, "08b42b43") => square("font", 1024, "font_texel(place)"),
        (Kind::Picture, "cbcbb5a6") => StandIn::flat("sprite", [256, 32], "sprite_color(texel)"),
        (Kind::Picture, "1f7dca9c") => square("wood", 1024, "wood_color(place)"),
        (Kind::Picture, "ad56fba9") => square("pebbles", 512, "pebble_level(place)"),
        (Kind::Picture, "e6e5631c") => square("stars", 512, "star_color(place, texel)"),
        (Kind::Picture, "8de3a392") => square("photograph", 512, "view_color(place)"),
        (Kind::Picture, "95b90082") => square("rust", 512, "mottled(place, 0x482414, 0xb09478)"),
        (Kind::Picture, "fb918796") => square("lichen", 1024, "mottled(place, 0x30342c, 0xb8bc98)"),
        (Kind::Picture, "cd4c518b" | "92d7758c" | "79520a3d" | "8979352a") => {
            square("organic", 1024, "mottled(place, 0x2c1c10, 0xd0a878)")
        }
        (Kind::Picture, "52d2a8f5" | "3871e838") => {
            square("pattern", 1024, "mottled(place, 0x38302c, 0xd8c8b0)")
        }
        (Kind::Cube, "585f9546") => StandIn::sky(512),
        (Kind::Cube, "793a1056" | "550a8cce" | "0681c014") => StandIn::sky(64),
        (Kind::Volume, "27012b4e") => StandIn::volume("grey_bytes(texel)"),
        _ => StandIn::any(kind),
    }
}
