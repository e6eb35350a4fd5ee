//! Procedural images that take the place of missing media.

use toml_edit::value;

use super::media::{self, Kind, Look};
use super::translation::Translation;
use crate::texels::Shape;

const FUNCTIONS: &str = include_str!("stand_ins.glsl");

#[derive(Clone, Copy)]
pub struct StandIn {
    /// What its image is called.
    pub name: &'static str,
    shape: Shape,
    size: [u32; 3],
    /// A `vec4` in GLSL, from `texel`, `place` and the functions of `stand_ins.glsl`.
    color: &'static str,
}

impl StandIn {
    pub const fn flat(name: &'static str, [width, height]: [u32; 2], color: &'static str) -> Self {
        Self {
            name,
            shape: Shape::D2,
            size: [width, height, 1],
            color,
        }
    }

    pub const fn sky(side: u32) -> Self {
        Self {
            name: "sky",
            shape: Shape::Cube,
            size: [side, side, 6],
            color: "sky_color(place, texel.z)",
        }
    }

    pub const fn volume(color: &'static str) -> Self {
        Self {
            name: "noise_volume",
            shape: Shape::D3,
            size: [32; 3],
            color,
        }
    }

    pub fn zeros(kind: Kind) -> Self {
        Self {
            name: "zeros",
            color: "vec4(0)",
            ..match kind {
                Kind::Cube => Self::sky(1),
                Kind::Volume => Self::volume(""),
                _ => Self::flat("", [1, 1], ""),
            }
        }
    }

    /// For a file of which nothing more is known.
    pub fn any(kind: Kind) -> Self {
        match kind {
            Kind::Picture => Self::flat("stone", [512; 2], "mottled(place, 0x40382f, 0xc8bca8)"),
            Kind::Cube => Self::sky(256),
            Kind::Volume => Self::volume("random_bytes(texel)"),
            Kind::Sound => Self::flat("beat", [512, 2], "beat_level(texel, frame.time)"),
            Kind::Video => Self::flat("film", [640, 360], "film_color(place, frame.time)"),
        }
    }

    /// Adds it as the image `name`.
    pub fn add(self, translation: &mut Translation, name: &str, look: Look) -> Shape {
        let functions = translation.add("stand_ins.glsl", FUNCTIONS);
        let (ty, target, axes) = match self.shape {
            Shape::D2 => ("image2D", "gl_GlobalInvocationID.xy", 2),
            Shape::D3 => ("image3D", "gl_GlobalInvocationID", 3),
            Shape::Cube => ("imageCube", "gl_GlobalInvocationID", 2),
        };
        let coordinates = if self.shape == Shape::D2 { 2 } else { 3 };
        let [width, height, _] = self.size;
        let mut steps = String::new();
        let is_flipped = look.flip && self.shape == Shape::D2 && height > 2;
        if is_flipped {
            steps += &format!("    texel.y = {} - texel.y;\n", height - 1);
        }
        steps += &format!("    vec2 place = (vec2(texel.xy) + 0.5) / vec2({width}, {height});\n");
        steps += &format!("    vec4 color = {};\n", self.color);
        if look.srgb {
            steps += "    color.rgb = srgb_to_linear(color.rgb);\n";
        }
        let shader = format!(
            "// Stands in for a missing file.
#include \"{functions}\"
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly {ty} {name};

void main() {{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
{steps}    imageStore({name}, ivec{coordinates}({target}), color);
}}
"
        );
        let shader = translation.add(&format!("{name}.comp"), shader);
        let image = translation.image(name);
        image["compute"] = value(shader);
        image["size"] = media::size(&self.size[..axes]);
        if is_flipped {
            image["flip"] = value(true);
        }
        media::set_sampling(image, look.sampling);
        self.shape
    }
}
