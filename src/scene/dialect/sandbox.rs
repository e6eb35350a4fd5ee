//! GLSL Sandbox.

use super::Dialect;
use super::canvas::{self, Canvas};
use super::media::{self, Kind};
use super::original::Original;
use super::translation::Translation;
use crate::scene::errors::Loaded;
use crate::scene::passes::PREVIOUS;
use crate::texels::{Filter, Sampling, Wrap};

pub const DIALECT: Dialect = Dialect {
    name: "a GLSL Sandbox shader",
    recognizes,
    translate,
};

const PRELUDE: &str = "// What GLSL Sandbox gives a shader that declares these names.
float vkmarble_supply_time() { return vkmarble_frame.time; }
vec4 vkmarble_supply_resolution() { return vec4(vkmarble_frame.resolution, 0, 0); }
vec4 vkmarble_supply_mouse() { return vec4(vkmarble_frame.mouse.xy / vkmarble_frame.resolution, 0, 0); }
vec4 vkmarble_supply_surfaceSize() { return vec4(vkmarble_frame.resolution / vkmarble_frame.resolution.y, 0, 0); }
vec4 vkmarble_supply_surfacePosition() {
    return vec4((gl_FragCoord.xy - 0.5 * vkmarble_frame.resolution) / vkmarble_frame.resolution.y, 0, 0);
}
";

fn recognizes(original: &Original) -> bool {
    let names = ["resolution", "mouse", "surfaceSize", "backbuffer"];
    let has_clock = original.declares(&["time"]) && canvas::has_old_output(original);
    canvas::fits(original)
        && (original.declares(&names)
            || original.has(&["surfacePosition", ";"])
            || (has_clock && !original.declares(&["u_resolution"])))
}

fn translate(original: &Original, translation: &mut Translation) -> Loaded<()> {
    let mut canvas = Canvas::new(original, translation, "100", PRELUDE);
    canvas.refuse_channels()?;
    // The last frame is on texture unit 0, which is what a sampler of any name reads.
    let mut macros = String::new();
    for sampler in &original.uniforms {
        if Kind::read_by(sampler) == Some(Kind::Picture) {
            macros += &format!("#define {} {PREVIOUS}{}\n", sampler.name, canvas.picture);
        }
    }
    let sampling = Sampling {
        wrap: Wrap::Clamp,
        filter: Filter::Nearest,
    };
    media::set_sampling(canvas.add_picture(&macros), sampling);
    Ok(())
}
