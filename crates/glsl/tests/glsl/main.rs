//! The compiler, through its public interface. One binary, so that the tests share its child processes.

mod checker;
mod diagnostics;
mod includes;
mod limits;
mod linking;
mod mutation;
mod opengl;
mod preprocessor;
mod reflection;
mod reuse;
mod rounds;
mod shadertoy;
mod support;
mod text;
mod validation;
