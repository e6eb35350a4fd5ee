//! Gives a Shadertoy shader its `main`.

use super::declarations;
use super::preprocessor::Program;
use super::token::{Fault, Kind, Origin, Token};
use super::wrapper::{definition, prefix_globals, prefixed};

/// In the library.
pub const WRAPPER: &str = "shadertoy.glsl";
pub const ENTRY_POINT: &str = "mainImage";
const CUBE_ENTRY_POINT: &str = "mainCubemap";

/// The shader defines one of these if it fills an image, whose rows then run upward.
const BUFFER: &str = "SHADERTOY_BUFFER";
const CUBE: &str = "SHADERTOY_CUBE";

/// The site's names that the wrapper declares only for a shader that needs them.
const OPTIONAL: [&str; 13] = [
    "iFrame",
    "iMouse",
    "iDate",
    "iGlobalTime",
    "iFrameRate",
    "iSampleRate",
    "iChannelTime",
    "iChannelResolution",
    "iChannel0",
    "iChannel1",
    "iChannel2",
    "iChannel3",
    "st_assert",
];

/// The wrapper's `gl_FragCoord` with y pointing up.
const FLIPPED_FRAG_COORD: &str = "frag_coord";
const Y_DERIVATIVES: [&str; 3] = ["dFdy", "dFdyFine", "dFdyCoarse"];

/// A shader that has Shadertoy's entry point, and no `main`.
pub struct Tab {
    entry_point: Origin,
    /// [`BUFFER`] or [`CUBE`].
    target: Option<&'static str>,
}

impl Tab {
    /// If its `mainImage` is a macro, this adds a function that calls it.
    pub fn find(program: &mut Program) -> Result<Option<Self>, Fault> {
        let Some(last) = program.tokens.last().cloned() else {
            return Ok(None);
        };
        if definition(&program.tokens, "main").is_some() {
            return Ok(None);
        }
        let word = |name| last.replaced(Kind::Word, name);
        let is_defined = |name: &&'static str| program.macros.is_defined(&word(name));
        let target = [CUBE, BUFFER].into_iter().find(is_defined);
        let name = match target {
            Some(CUBE) => CUBE_ENTRY_POINT,
            _ => ENTRY_POINT,
        };
        if definition(&program.tokens, name).is_none() && is_defined(&ENTRY_POINT) {
            let [color, pixel] = ["color", "pixel"].map(prefixed);
            let call = last.code(&format!("{ENTRY_POINT}({color}, {pixel});}}"));
            let head = format!("void {ENTRY_POINT}(out vec4 {color}, vec2 {pixel}) {{");
            program.tokens.extend(last.code(&head));
            program.tokens.extend(program.macros.expand(call)?);
        }
        Ok(definition(&program.tokens, name).map(|entry_point| Self {
            entry_point,
            target,
        }))
    }

    /// The macros that tell the wrapper what this shader wants.
    pub fn wishes(&self, user: &[Token]) -> Vec<String> {
        let globals = declarations::parse(user);
        let mut macros = Vec::from_iter(self.target.map(str::to_owned));
        for name in OPTIONAL {
            if user.iter().any(|token| token.is(name)) {
                macros.push(format!("USES_{name}"));
                if !globals.iter().any(|global| declares(global, name)) {
                    macros.push(format!("NEEDS_{name}"));
                }
            }
        }
        macros
    }

    /// Puts the user's code just before the wrapper's `void main`.
    pub fn wrap(&self, user: Vec<Token>, mut wrapper: Vec<Token>) -> Vec<Token> {
        prefix_globals(&mut wrapper, |name| OPTIONAL.contains(&name));
        let main = wrapper.iter().position(|token| token.is("main"));
        let main = wrapper.split_off(main.map_or(wrapper.len(), |name| name.saturating_sub(1)));
        let mut user = user.into_iter().peekable();
        while let Some(token) = user.next() {
            let is_called = user.peek().is_some_and(|next| next.is("("));
            if token.is("gl_FragCoord") {
                wrapper.push(token.replaced(Kind::Word, &prefixed(FLIPPED_FRAG_COORD)));
            } else if self.target.is_none() && is_called && Y_DERIVATIVES.contains(&&*token.text) {
                wrapper.extend([token.replaced(Kind::Punctuation, "-"), token]);
            } else if token.is("out")
                && matches!(&wrapper[..], [.., name, _] if name.is(ENTRY_POINT))
            {
                // WebGL starts an `out` parameter at zero, and `color += ...` relies on that.
                wrapper.push(token.replaced(Kind::Word, "inout"));
            } else {
                wrapper.push(token);
            }
        }
        // An error in `main` means that `mainImage` has the wrong parameters, so report it there.
        wrapper.extend(main.into_iter().map(|token| Token {
            origin: self.entry_point,
            ..token
        }));
        wrapper
    }
}

/// The members of a block are globals too.
fn declares(global: &declarations::Declaration, name: &str) -> bool {
    let mut members = global.members.iter().filter(|_| &*global.ty == "uniform");
    global.name.is(name) || members.any(|member| member.name.is(name))
}
