//! One frame's Vulkan commands, in words.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use vkmarble_glsl::harmless;

/// One call.
#[derive(Clone, Debug, Serialize)]
pub struct Command {
    /// How many labels and render passes it is inside.
    pub depth: usize,
    /// Vulkan's name for it.
    pub call: &'static str,
    /// What it does, by the names that the scene gives things.
    pub words: String,
    /// A barrier has one for each image and buffer in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
}

impl Display for Command {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let indent = "  ".repeat(self.depth);
        write!(f, "{indent}{}", self.call)?;
        if !self.words.is_empty() {
            write!(f, ": {}", harmless(&self.words))?;
        }
        let mut reasons = self.reasons.iter();
        reasons.try_for_each(|reason| write!(f, "\n{indent}  - {}", harmless(reason)))
    }
}
