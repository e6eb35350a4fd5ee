//! `vkmarble devices`.

use std::io::{self, Write};

use anyhow::Result;

use crate::gpu::{Adapter, INSTALL_LAYER, Instance};

pub fn run() -> Result<()> {
    let instance = Instance::new(None, None)?;
    let (adapters, chosen) = (
        Adapter::all(&instance)?,
        Adapter::choose(&instance, None, None),
    );
    let mut out = io::stdout().lock();
    writeln!(out, "Devices")?;
    for adapter in &adapters {
        let verdict = match adapter.check(None) {
            Ok(())
                if chosen
                    .as_ref()
                    .is_ok_and(|chosen| chosen.index == adapter.index) =>
            {
                "will do, and is the default".to_owned()
            }
            Ok(()) => "will do".to_owned(),
            Err(reason) => format!("will not do: {reason}"),
        };
        writeln!(
            out,
            "  {}: {} ({}): {verdict}",
            adapter.index, adapter.name, adapter.kind
        )?;
        writeln!(
            out,
            "     Vulkan {}, {}, MSAA {:?}",
            adapter.vulkan_version(),
            adapter.driver,
            adapter.sample_counts()
        )?;
    }

    writeln!(out, "Layers")?;
    let layers = instance.layers()?;
    for layer in &layers {
        writeln!(
            out,
            "  {} {}{}",
            layer.name,
            layer.version,
            if layer.is_validation {
                ": will do for --validate"
            } else {
                ""
            }
        )?;
    }
    if !layers.iter().any(|layer| layer.is_validation) {
        writeln!(
            out,
            "  VK_LAYER_KHRONOS_validation is missing, so --validate will not work. {INSTALL_LAYER}"
        )?;
    }
    chosen.map(drop)
}
