//! The compiler, through its public interface. One binary, since shaderc is slow to link.

mod checker;
mod diagnostics;
mod includes;
mod limits;
mod linking;
mod mutation;
mod preprocessor;
mod reflection;
mod reuse;
mod shadertoy;
mod support;
mod text;
