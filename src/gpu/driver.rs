//! The ways in which drivers differ, where that changes how the program should use them.

use vkmarble_glsl::{Stage, Workarounds};

use super::{Adapter, Kind, Validation};

/// The first lavapipe that is known to let a loop run to its end.
const LAVAPIPE_WITH_WHOLE_LOOPS: u32 = 26;

/// How a driver behaves. Code asks for the trait that it cares about, and never for a kind of device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DriverTraits {
    /// A present, and making or destroying some objects, waits with no limit for the queue to empty.
    pub blocks_on_queue: bool,
    /// A present with vsync waits for the display.
    pub waits_for_vsync: bool,
    /// A pipeline's real compile happens at its first draw, and takes twice as long with MSAA.
    pub compiles_at_first_draw: bool,
    /// It ends work that runs for too long, and reports the device as lost.
    pub resets_hangs: bool,
    /// Shaders run on the host's cores, so most bakes are slow.
    pub shades_on_cpu: bool,
    /// A timestamp is taken tile by tile with the draws after it, unless another timestamp follows.
    pub stamps_late: bool,
    /// Timestamps inside a render pass are all taken at its end, and a copy on the GPU may miss any.
    pub defers_stamps: bool,
    /// Its clocks speed up only after it has been busy for a while.
    pub ramps_clocks: bool,
    /// What its shaders need added to them.
    pub workarounds: Workarounds,
    /// The layer's checks inside vertex shaders take good buffer addresses for bad ones.
    misjudges_vertex_addresses: bool,
}

impl DriverTraits {
    pub(super) fn of(adapter: &Adapter) -> Self {
        let is_software = adapter.kind == Kind::Software;
        let workarounds = workarounds_of(&adapter.driver);
        let validation = adapter.instance.log.as_ref().map(|log| log.validation);
        Self {
            blocks_on_queue: is_software,
            waits_for_vsync: !is_software,
            compiles_at_first_draw: is_software,
            resets_hangs: !is_software,
            stamps_late: is_software,
            defers_stamps: adapter.driver.starts_with("MoltenVK"),
            ramps_clocks: !is_software,
            shades_on_cpu: is_software,
            workarounds,
            // Seen on lavapipe 22 with layer 1.3.239.
            misjudges_vertex_addresses: workarounds.reports_cut_loops
                && validation == Some(Validation::Gpu),
        }
    }

    pub(super) fn workarounds_for(&self, stage: Stage) -> Workarounds {
        match stage {
            Stage::Vertex if self.misjudges_vertex_addresses => Workarounds::default(),
            _ => self.workarounds,
        }
    }
}

/// `driver` is as in "llvmpipe Mesa 22.3.6 (LLVM 15.0.6)". That one's version number is 0.0.1.
fn workarounds_of(driver: &str) -> Workarounds {
    let Some(version) = driver.strip_prefix("llvmpipe Mesa ") else {
        return Workarounds::default();
    };
    let major = version
        .split('.')
        .next()
        .and_then(|major| major.parse().ok());
    Workarounds {
        hides_zero_divisors: true,
        reports_cut_loops: major < Some(LAVAPIPE_WITH_WHOLE_LOOPS),
        reports_start: true,
    }
}
