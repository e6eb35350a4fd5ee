//! The mesher, through its public interface.

mod input;
mod parts;
mod shape;
mod support;
mod topology;
