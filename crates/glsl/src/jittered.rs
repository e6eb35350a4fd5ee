//! A fragment shader as supersampling runs it.

use crate::spirv::{Module, jitter};
use crate::{
    Diagnostic, Diagnostics, FrameBlock, Jitter, Member, Scalar, Shader, Type, backend, blame,
};

impl Shader {
    /// A copy that shades the point of its pixel which the host names in the block at binding 0.
    pub fn jittered(&self, jitter: &Jitter) -> Result<Self, Diagnostics> {
        let mut shader = self.clone();
        let module = Module::parse(&self.spirv).expect("this crate wrote it");
        let Some(module) = jitter::add(&module, jitter) else {
            return Ok(shader);
        };
        shader.spirv = module.words();
        let place = &self.interface.main_place;
        let failed = |failure: backend::Failure| Diagnostic::error(place, failure.to_string());
        if let Some(invalid) = backend::validate(&shader.spirv).map_err(failed)? {
            return Err(blame::rewrite(&invalid, place).into());
        }
        let block = shader.interface.frame.get_or_insert_with(|| FrameBlock {
            name: "Frame".into(),
            members: Vec::new(),
            place: place.clone(),
        });
        block.members.push(Member {
            name: "jitter".into(),
            ty: Type::vector(Scalar::Float, 4),
            offset: jitter.offset,
            used: true,
            comment: String::new(),
            initializer: None,
            place: place.clone(),
        });
        Ok(shader)
    }
}
