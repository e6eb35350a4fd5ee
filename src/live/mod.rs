//! Following a scene's files on one thread, and building on another.

mod exporting;
mod follower;
mod probing;
mod stamps;
mod thread;
mod watcher;
mod worker;

use std::fmt;

use vkmarble_glsl::Diagnostics;

pub use exporting::Exportable;
pub use follower::{Live, Load, Reload};
pub use probing::{Finding, Question};
pub use thread::Wake;
pub use worker::{Answer, Configuration, Export, Pick, Request, Task, Worker};

/// An error as the user should read it. A compiler's stands alone, so that its lines start with
/// `path:line:`, where editors look.
pub struct Explained<'a>(pub &'a anyhow::Error);

impl fmt::Display for Explained<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.downcast_ref::<Diagnostics>() {
            Some(diagnostics) => diagnostics.fmt(f),
            None => write!(f, "error: {:#}", self.0),
        }
    }
}
