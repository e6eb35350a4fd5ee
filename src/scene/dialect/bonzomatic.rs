//! Bonzomatic, and its fork with `computeTex`.

use toml_edit::value;

use super::Dialect;
use super::canvas::{self, Canvas};
use super::media::{self, Kind, Look};
use super::original::Original;
use super::stand_in::StandIn;
use super::translation::Translation;
use super::uniforms::Uniform;
use crate::scene::errors::Loaded;
use crate::scene::passes::PREVIOUS;
use crate::texels::{Filter, Sampling, Wrap};

pub const DIALECT: Dialect = Dialect {
    name: "a Bonzomatic shader",
    recognizes,
    translate,
};

const PRELUDE: &str = include_str!("bonzomatic.glsl");
const LAST_FRAME: &str = "texPreviousFrame";

const LOOK: Look = Look {
    sampling: Sampling {
        wrap: Wrap::Repeat,
        filter: Filter::Linear,
    },
    flip: false,
    srgb: true,
};

fn recognizes(original: &Original) -> bool {
    canvas::fits(original)
        && original.declares(&["fGlobalTime", "v2Resolution"])
        && !original.declares(&["resolution"])
}

fn translate(original: &Original, translation: &mut Translation) -> Loaded<()> {
    let mut canvas = Canvas::new(original, translation, "410 core", PRELUDE);
    canvas.refuse_channels()?;
    for spectrum in ["plain", "smoothed", "integrated"] {
        let image = canvas.translation.image(&format!("vkmarble_{spectrum}"));
        image["audio"] = value(true);
        image["spectrum"] = value(spectrum);
        media::set_sampling(image, LOOK.sampling);
    }
    for sampler in original.uniforms_in_use() {
        if &*sampler.name != LAST_FRAME {
            add_texture(&mut canvas, sampler)?;
        }
    }
    // The template declares them, whether or not the shader goes on to use them.
    if original.uses("computeTex") || original.uses("computeTexBack") {
        canvas.prelude.insert_str(0, "#define VKMARBLE_SCATTERS\n");
        for layer in 0..3 {
            let image = canvas.translation.image(&format!("vkmarble_tex{layer}"));
            image["format"] = value("r32ui");
            image["flip"] = value(true);
        }
    }
    let macros = format!("#define {LAST_FRAME} {PREVIOUS}{}\n", canvas.picture);
    media::set_sampling(canvas.add_picture(&macros), LOOK.sampling);
    Ok(())
}

/// Its stock `texNoise` is the file `noise.png`, and so on.
fn add_texture(canvas: &mut Canvas, sampler: &Uniform) -> Loaded<()> {
    let Some(kind) = Kind::read_by(sampler) else {
        return Ok(());
    };
    let name = &*sampler.name;
    let stem = name.strip_prefix("tex").unwrap_or(name).to_lowercase();
    let stand_in = match name {
        "texNoise" => StandIn::flat("noise", [256; 2], "mottled(place, 0x000000, 0xffffff)"),
        "texChecker" => StandIn::flat(
            "checker",
            [256; 2],
            "vec4(vec3((texel.x ^ texel.y) >> 7), 1)",
        ),
        _ => StandIn::any(kind),
    };
    let file = canvas.find_picture(&[name, &stem]);
    canvas.add_texture(sampler, file, stand_in, LOOK)
}
