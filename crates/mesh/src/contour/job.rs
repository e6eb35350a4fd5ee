//! What is asked for.

use super::error::ContourError;
use super::field::Field;

/// How far to simplify, and what to keep.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The error that merging may cause, in voxels, for each material. The last figure serves
    /// all further materials, and 0 merges nothing.
    pub tolerance: Vec<f32>,
    /// Whether to keep the solid parts that do not connect to the floor. With `None` they go only
    /// from terrain, whose solid covers the whole floor.
    pub keep_floating: Option<bool>,
}

impl Settings {
    /// Says whether the tolerances are numbers from 0 up.
    pub fn check(&self) -> Result<(), ContourError> {
        let is_valid = |tolerance: &f32| tolerance.is_finite() && *tolerance >= 0.0;
        if self.tolerance.is_empty() || !self.tolerance.iter().all(is_valid) {
            return Err(ContourError::Tolerance);
        }
        Ok(())
    }

    pub(super) fn tolerance_of(&self, material: u8) -> f32 {
        self.tolerance[usize::from(material).min(self.tolerance.len() - 1)]
    }
}

/// What every step needs.
pub struct Job<'a> {
    pub field: &'a Field<'a>,
    pub settings: &'a Settings,
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Job<'_> {
    pub fn proceed(&self) -> Result<(), ContourError> {
        if (self.is_cancelled)() {
            return Err(ContourError::Cancelled);
        }
        Ok(())
    }
}
