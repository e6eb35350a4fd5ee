//! What a build is asked for.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::render::pass::Snapshot;
use crate::scene::{Choices, Moment, Scene, Timeline};

/// A step this short is never cancelled, so that dragging a slider shows results on the way.
const ALWAYS_FINISHED: Duration = Duration::from_millis(150);

/// What to build.
#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    pub scene: &'a Arc<Scene>,
    pub choices: &'a Choices,
    pub moment: Moment,
    /// Without it, only `also` is made.
    pub wants_picture: bool,
    /// An image or a buffer to make, even if the picture does not need it.
    pub also: Option<&'a str>,
    /// Where to read an image or a buffer that frames fill. Without it, a first frame is drawn.
    pub snapshot: Option<&'a Snapshot>,
    /// With it, the frames before `moment` are run for what is not in the snapshot.
    pub timeline: Option<Timeline>,
    /// Asked now and then during a long step. `true` ends the build with [`Cancelled`].
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> BuildRequest<'a> {
    /// A request for the picture, which runs to its end.
    pub fn new(scene: &'a Arc<Scene>, choices: &'a Choices, moment: Moment) -> Self {
        Self {
            scene,
            choices,
            moment,
            wants_picture: true,
            also: None,
            snapshot: None,
            timeline: None,
            is_cancelled: &|| false,
        }
    }

    /// Tells a step that starts now when to give up.
    pub(super) fn patience(&self) -> impl Fn() -> bool + Sync + 'a {
        let (start, is_cancelled) = (Instant::now(), self.is_cancelled);
        move || is_cancelled() && start.elapsed() > ALWAYS_FINISHED
    }
}

/// The build was given up for a newer one.
#[derive(Debug, thiserror::Error)]
#[error("the build was cancelled")]
pub struct Cancelled;
