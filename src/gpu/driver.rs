//! The ways in which drivers differ, where that changes how the program should use them.

use super::Kind;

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
}

impl DriverTraits {
    pub(super) fn of(kind: Kind) -> Self {
        let is_software = kind == Kind::Software;
        Self {
            blocks_on_queue: is_software,
            waits_for_vsync: !is_software,
            compiles_at_first_draw: is_software,
            resets_hangs: !is_software,
            shades_on_cpu: is_software,
        }
    }
}
