//! What undo and redo cover.

use std::path::PathBuf;

use crate::scene::{Choices, Source, StandIn};

/// All that the user has chosen over a scene's files, but for where they are looking from.
#[derive(Clone, PartialEq)]
pub struct Look {
    pub choices: Choices,
    pub model: Option<StandIn>,
    pub environment: Option<PathBuf>,
}

impl Look {
    pub fn of(choices: &Choices, source: &Source) -> Self {
        Self {
            choices: Choices {
                view: None,
                ..choices.clone()
            },
            model: source.model.clone(),
            environment: source.environment.clone(),
        }
    }
}
