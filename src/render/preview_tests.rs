//! A preview is on screen too briefly for the tests of the window to look at it.

use std::fs;
use std::sync::Arc;

use super::*;
use crate::gpu::{MessageLog, Severity, Validation};
use crate::scene::{Choices, Literal, Loader, Moment, Source};

const SHADER: &str = "
layout(location = 0) out vec4 color;
layout(push_constant) uniform Params {
    float gain;  // @default(0.5)
    vec3 tint;   // @default(0.9, 0.6, 0.3)
    ivec2 cell;  // @default(-3, 7)
    bvec2 flags; // @default(false, true)
    uint shift;  // @default(2)
    float time;
};
void main() {
    vec3 mixed = tint * gain + 0.01 * float(cell.x * cell.y >> shift) + 0.1 * time;
    color = vec4(flags.y && !flags.x ? mixed : vec3(0), 1);
    color.b = tint[int(gl_FragCoord.x) % 3] * tint.g * EDIT;
}";

#[test]
fn a_preview_after_an_edit_follows_the_parameters_and_the_clock() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("a.frag");
    let log = MessageLog::new(Validation::Sync);
    let gpu = GpuChoices {
        log: Some(log.clone()),
        ..GpuChoices::default()
    }
    .open()?;
    let mut builder = Builder::with_previews(&gpu)?;
    let mut build = |edit: &str| {
        fs::write(&path, SHADER.replace("EDIT", edit))?;
        let scene = Arc::new(Loader::new().load(&Source::find(&path)?, &|_| {})?);
        builder.build(&Order::new(&scene, &Choices::default(), Moment::at(0.0)))
    };
    build("0.5")?;
    let built = build("1.0")?;
    assert_eq!(
        built.draws[0].pipelines.frozen.is_some(),
        gpu.device.is_software()
    );

    let mut renderer = Renderer::new(&gpu, "scene", &Meter::off())?;
    let mut seen = Vec::new();
    for (gain, time) in [("0.5", 0.0), ("0.5", 2.0), ("0.8", 2.0)] {
        let mut choices = Choices::default();
        choices.values.insert("gain".into(), Literal(gain.into()));
        let [preview, full] = [Quality::Glimpse, Quality::Full].map(|quality| {
            let shot = Shot {
                built: &built,
                values: &built.scene.values(&choices),
                camera: built.camera,
                moment: Moment::at(time),
                size: [64, 64],
                quality,
            };
            // Three pixels in the near side of the torus.
            renderer.photograph(&shot).unwrap().into_srgba()[(50 * 64 + 30) * 4..][..12].to_vec()
        });
        assert!(
            preview.iter().zip(&full).all(|(a, b)| a.abs_diff(*b) <= 1),
            "{preview:?} {full:?}"
        );
        assert!(!seen.contains(&full));
        seen.push(full);
    }
    assert_eq!(log.count(Severity::Error) + log.count(Severity::Warning), 0);
    Ok(())
}
