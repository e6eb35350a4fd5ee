//! The result of a compile.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::listing::{Listing, SourceFile};
use crate::source::{MaterialFunction, Unit};
use crate::spirv::{Module, decoding};
use crate::{Diagnostic, Diagnostics, Interface, Stage, VERTEX_INPUTS, VertexInput, check};

/// A shader that compiled and passed the checker.
#[derive(Clone, Debug, PartialEq)]
pub struct Shader {
    pub path: PathBuf,
    pub stage: Stage,
    /// Holds no paths and no line numbers, so equal code gives equal words.
    pub spirv: Vec<u32>,
    /// The file defines `mainImage`, and was given a `main` that calls it.
    pub is_shadertoy: bool,
    pub material: MaterialFunction,
    pub warnings: Vec<Diagnostic>,
    pub interface: Interface,
    /// It is the same as a built-in shader. The build has validated it, so it needs no child process.
    pub is_prebuilt: bool,
    pub(crate) listing: Arc<Listing>,
}

impl Shader {
    /// The same with its output left as sRGB, if it is a Shadertoy shader that decodes that.
    pub fn undecoded(&self) -> Option<Self> {
        if !self.is_shadertoy {
            return None;
        }
        let module = Module::parse(&self.spirv).expect("this crate wrote it");
        Some(Self {
            spirv: decoding::remove(&module)?.words(),
            ..self.clone()
        })
    }

    /// Checks shaderc's output for `unit`, and rewrites it for the driver.
    pub(crate) fn new(
        path: &Path,
        stage: Stage,
        unit: &Unit,
        spirv: &[u32],
        warnings: Vec<Diagnostic>,
    ) -> Result<Self, Diagnostics> {
        let mut module = Module::parse(spirv).map_err(|error| {
            let message = format!("cannot read the compiler's output: {error}");
            Diagnostic::error(&unit.main_place(), message)
        })?;
        Ok(Self {
            path: path.to_owned(),
            stage,
            interface: check::interface(&mut module, unit, stage)?,
            spirv: module.for_driver(),
            is_shadertoy: unit.is_shadertoy,
            material: unit.material,
            warnings,
            is_prebuilt: false,
            listing: Arc::new(unit.listing(spirv)),
        })
    }

    /// What it takes from the host, if it is a vertex shader.
    pub fn vertex_inputs(&self) -> impl Iterator<Item = &'static VertexInput> {
        let inputs = self.interface.inputs.iter();
        inputs.filter_map(|input| VERTEX_INPUTS.get(input.location as usize))
    }

    /// Its own file, and then all that it includes.
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.listing.files.iter()
    }
}
