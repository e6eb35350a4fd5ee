//! Probes: copies of a shader that also write what they do into a buffer.
//!
//! `outline` gives each instruction of shaderc's output its line, and `harness` weaves an instrument
//! into it. There are four:
//!
//! | probe | finds |
//! |---|---|
//! | [`Tracer`] | Every value of one invocation, in order. |
//! | [`Watcher`] | One value of every invocation. |
//! | [`NanFinder`] | For every invocation, where a NaN or an infinity in its output arose. |
//! | [`Counter`] | How often each line runs, and an estimate of its work. |
//!
//! The host binds the buffer [`PROBE_BUFFER`], zeroes it, and writes an [`Aim`] at its start. So
//! another pixel takes no compile.

mod counter;
mod harness;
mod nan;
mod operation;
mod outline;
mod sites;
mod trace;
mod tracer;
mod value;
mod watcher;
mod weights;

pub use counter::{Counter, Counts, FunctionWork, LineWork};
pub use harness::{Aim, Cell, PROBE_BUFFER, Probe, Region};
pub use nan::{NanFinder, Origin};
pub use operation::Operation;
pub use sites::StepKind;
pub use trace::{Call, Loop, Node, Round, Step, Trace};
pub use tracer::{Tracer, Visit};
pub use value::Value;
pub use watcher::{Watch, Watcher};
pub use weights::Processor;
