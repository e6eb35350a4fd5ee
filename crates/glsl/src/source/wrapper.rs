//! Joins a shader to a library file that has the `main`, such as the studio's lighting.
//!
//! The wrapper is preprocessed on its own and then has its names prefixed, so that the user's
//! macros and functions can be called anything.

use std::collections::HashSet;
use std::ops::Range;

use super::declarations::{self, Declaration};
use super::statement::{self, Variables};
use super::token::{Kind, Origin, Token, Tree, trees};
use crate::Stage;

/// What the wrapper calls the shader's own `main`, and its first output.
const WRAPPED_MAIN: &str = "wrapped_main";
const WRAPPED_COLOR: &str = "wrapped_color";

/// If a wrapper uses this `bool`, the shader's `discard` sets it, and ends nothing.
const WRAPPED_DISCARD: &str = "wrapped_discard";

/// A wrapper's images and parameters start with this, and keep their names.
const PUBLIC_PREFIX: &str = "studio_";

/// A wrapper gets the macro `HAS_name` for each of these that the shader declares.
const OFFERED: [&str; 3] = ["main", "model_position", "eye_normal"];

/// The macros that tell a wrapper what the shader has.
pub fn flags(user: &[Token]) -> Vec<String> {
    let globals = declarations::parse(user);
    let is_declared = |name: &&str| globals.iter().any(|global| global.name.is(name));
    let declared = OFFERED.into_iter().filter(is_declared);
    declared.map(|name| format!("HAS_{name}")).collect()
}

/// The user's code, and then the wrapper's. A fragment shader's outputs become plain variables.
pub fn wrap(user: &[Token], wrapper: &[Token], stage: Stage) -> Vec<Token> {
    let (mut all, color) = match stage {
        Stage::Fragment => without_outputs(user),
        Stage::Vertex | Stage::Compute => (user.to_vec(), None),
    };
    for main in all.iter_mut().filter(|token| token.is("main")) {
        main.text = prefixed(WRAPPED_MAIN).into();
    }
    if let Some(flag) = wrapper.iter().find(|token| token.is(WRAPPED_DISCARD)) {
        let name = prefixed(WRAPPED_DISCARD);
        let flagged = all.into_iter().flat_map(|token| match token.is("discard") {
            true => token.code(&format!("{name} = true")),
            false => vec![token],
        });
        all = flag
            .code(&format!("bool {name} = false;"))
            .into_iter()
            .chain(flagged)
            .collect();
    }
    let mut wrapper = wrapper.to_vec();
    if let (Some(own), Some(other)) = (frame_block(&all), frame_block(&wrapper)) {
        // They share one. Either may have declared only the start of the host's block.
        let other = Vec::from_iter(wrapper.drain(other));
        if other.len() > own.len() {
            all.splice(own, other);
        }
    }
    prefix_globals(&mut wrapper, |name| name.starts_with(PUBLIC_PREFIX));
    for token in &mut wrapper {
        if token.is(WRAPPED_MAIN) || token.is(WRAPPED_DISCARD) {
            token.text = prefixed(&token.text).into();
        } else if let Some(color) = color.as_ref().filter(|_| token.is(WRAPPED_COLOR)) {
            token.text = color.text.clone();
        }
    }
    all.append(&mut wrapper);
    all
}

/// The tokens that declare the host's `frame`.
fn frame_block(tokens: &[Token]) -> Option<Range<usize>> {
    let is_frame = |global: &Declaration| global.name.is("frame") && &*global.ty == "Frame";
    let mut statements = statement::split(tokens).into_iter();
    let block = statements.find(|it| declarations::parse(it).iter().any(is_frame))?;
    let start = tokens.iter().position(|it| std::ptr::eq(it, &block[0]))?;
    Some(start..start + block.len())
}

/// Also gives the name of the output at location 0.
fn without_outputs(user: &[Token]) -> (Vec<Token>, Option<Token>) {
    let (mut kept, mut color) = (Vec::new(), None);
    if let Some(old_style) = user.iter().find(|token| token.is("gl_FragColor")) {
        let name = prefixed(WRAPPED_COLOR);
        kept = old_style.code(&format!("vec4 {name};"));
        color = Some(old_style.replaced(Kind::Word, &name));
    }
    for statement in statement::split(user) {
        let Some(outputs) = Variables::parse(statement).filter(|it| it.is("out")) else {
            kept.extend(statement.iter().map(|token| match &color {
                Some(color) if token.is("gl_FragColor") => token.replaced(Kind::Word, &color.text),
                _ => token.clone(),
            }));
            continue;
        };
        let is_first = outputs.location().map_or(color.is_none(), |it| it == 0);
        let first = outputs.declarators.first().filter(|_| is_first);
        color = first.map(|it| it.name.clone()).or(color);
        let is_qualifier = |token: &&Token| !std::ptr::eq(*token, &outputs.ty[0]);
        kept.extend(statement.iter().skip_while(is_qualifier).cloned());
    }
    (kept, color)
}

/// Where the function `name` has its body.
pub fn definition(tokens: &[Token], name: &str) -> Option<Origin> {
    let trees: Vec<Tree> = trees(tokens).collect();
    let defines = |window: &&[Tree]| {
        let texts = window.iter().map(|tree| &*tree.first.text);
        texts.eq([name, "(", "{"])
    };
    let window = trees.windows(3).find(defines)?;
    Some(window[0].first.origin)
}

/// Renames all but `main`, uniform blocks, members, and the names that are public.
pub fn prefix_globals(wrapper: &mut [Token], is_public: impl Fn(&str) -> bool) {
    let globals = declarations::parse(wrapper);
    let members = globals.iter().flat_map(|global| &global.members);
    let members: HashSet<Origin> = members.map(|member| member.name.origin).collect();
    let private: HashSet<_> = globals
        .iter()
        .filter(|global| global.members.is_empty() || &*global.ty == "struct")
        .map(|global| &global.name.text)
        .filter(|name| &***name != "main" && !is_public(name))
        .collect();
    let mut follows_dot = false;
    for token in wrapper {
        let is_member = follows_dot || members.contains(&token.origin);
        follows_dot = token.is(".");
        if !is_member && private.contains(&token.text) {
            token.text = prefixed(&token.text).into();
        }
    }
}

pub fn prefixed(name: &str) -> String {
    format!("vkmarble_wrapper_{name}")
}
