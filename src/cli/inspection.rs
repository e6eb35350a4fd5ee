//! `profile --registers` and `--commands`: what the driver is given and makes of it, with no timing.

use std::env;
use std::io::{self, Write};
use std::process::{self, Stdio};

use anyhow::{Result, ensure};
use serde::Serialize;
use vkmarble_glsl::harmless;

use crate::gpu::DeviceChoice;
use crate::profile::{Command, DeviceInfo, PipelineStatistics, RegisterTables};
use crate::render::{FrameTimer, Gpu, GpuChoices, Player, Renderer};
use crate::scene::{Timeline, WrongChoice};

/// With it, Mesa's driver for AMD offers a device that has that chip's compiler and nothing else.
const FORCE_FAMILY: &str = "RADV_FORCE_FAMILY";
/// How the name of that device starts.
const NO_HARDWARE: &str = "Null hardware";

/// What there is to say of one scene.
#[derive(Serialize)]
pub struct Inspection {
    pub scene: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub registers: Option<Vec<PipelineStatistics>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<Vec<Command>>,
}

/// The outcome of the command.
#[derive(Serialize)]
pub struct Inspections {
    format: u32,
    device: DeviceInfo,
    #[serde(flatten)]
    subject: Inspection,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Inspection>,
}

/// Makes AMD's compiler for `chip` one of the devices.
///
/// # Safety
/// It sets an environment variable, so the program must have no other thread yet.
pub unsafe fn offer_amd_chip(chip: &str) -> Result<()> {
    // The driver aborts on a name that it does not know, so another process tries it first.
    let mut probe = process::Command::new(env::current_exe()?);
    probe.arg("devices").env(FORCE_FAMILY, chip.to_lowercase());
    let probe = probe.stdin(Stdio::null()).output()?;
    if String::from_utf8_lossy(&probe.stderr).contains("Unknown family") {
        let chip = harmless(chip);
        return Err(WrongChoice(format!(
            "AMD's compiler knows no chip `{chip}`: use Mesa's name, such as polaris10, vega10, navi10, navi21 or vangogh"
        ))
        .into());
    }
    ensure!(
        String::from_utf8_lossy(&probe.stdout).contains(NO_HARDWARE),
        "--registers=GPU needs Mesa's driver for AMD, in a version that takes {FORCE_FAMILY}: \
         on Debian 12, the package mesa-vulkan-drivers"
    );
    // SAFETY: the caller's promise.
    unsafe { env::set_var(FORCE_FAMILY, chip.to_lowercase()) };
    Ok(())
}

/// Opens the device of [`offer_amd_chip`], or else the one that the user chose.
pub fn open_compiler(choices: &GpuChoices, is_amd_chip: bool) -> Result<Gpu> {
    let mut choices = choices.clone();
    if is_amd_chip {
        choices.device = Some(DeviceChoice::Name(NO_HARDWARE.into()));
    }
    choices.open_for_statistics()
}

/// Those of the second frame, since the first also clears what is new.
pub fn commands_of(mut player: Player, size: [u32; 2], timeline: Timeline) -> Result<Vec<Command>> {
    let gpu = player.builder.gpu.clone();
    let mut renderer = Renderer::new(&gpu, "scene", &FrameTimer::off())?;
    let mut draw = |index| player.play_to(&mut renderer, size, timeline, index);
    draw(0)?;
    gpu.device.journal(|| draw(1))
}

impl Inspections {
    pub fn new(device: DeviceInfo, subject: Inspection, against: Option<Inspection>) -> Self {
        Self {
            format: 1,
            device,
            subject,
            against,
        }
    }

    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut out, self)?;
        writeln!(out)
    }

    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let DeviceInfo { name, driver, .. } = &self.device;
        writeln!(out, "{name}, driver {driver}")?;
        if let Some(scene) = &self.subject.registers {
            let other = self.against.as_ref().and_then(|it| it.registers.as_deref());
            let other = other.unwrap_or_default();
            write!(out, "{}", RegisterTables { scene, other })?;
        }
        for inspection in [&self.subject].into_iter().chain(&self.against) {
            let Some(commands) = &inspection.commands else {
                continue;
            };
            writeln!(out, "\nOne frame of {}", harmless(&inspection.scene))?;
            for command in commands {
                writeln!(out, "{command}")?;
            }
        }
        Ok(())
    }
}
