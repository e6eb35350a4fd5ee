//! The order in which two compared scenes take turns.

/// The frames in a round, in which each side is drawn twice. Only whole rounds are compared.
pub const ROUND_FRAMES: usize = 4;

/// One of the two scenes of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The scene being profiled.
    Scene,
    /// The one given to `--against`.
    Other,
}

impl Side {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Other => "other",
        }
    }
}

/// Which scene to draw in a frame, counting from the end of the warm-up.
///
/// A round is ABBA or BAAB. Either cancels a steady drift, and gives each side an even frame and
/// an odd one. The Rudin–Shapiro sequence picks between them: its spectrum is nearly flat, so
/// no periodic disturbance can keep step with a side.
pub fn side_of(frame: usize) -> Side {
    let round = frame / ROUND_FRAMES;
    let scene_is_outside = (round & (round >> 1)).count_ones().is_multiple_of(2);
    let frame_is_outside = matches!(frame % ROUND_FRAMES, 0 | 3);
    if scene_is_outside == frame_is_outside {
        Side::Scene
    } else {
        Side::Other
    }
}

#[cfg(test)]
mod tests {
    use super::Side::{Other, Scene};
    use super::*;

    #[test]
    fn rounds_are_mirrored_and_either_side_leads_as_often() {
        let sides: Vec<Side> = (0..4000).map(side_of).collect();
        let count = |order: [Side; 4]| {
            sides
                .chunks(ROUND_FRAMES)
                .filter(|&round| round == order)
                .count()
        };
        let scene_leads = count([Scene, Other, Other, Scene]);
        assert_eq!(scene_leads + count([Other, Scene, Scene, Other]), 1000);
        assert!((440..560).contains(&scene_leads), "{scene_leads}");
    }
}
