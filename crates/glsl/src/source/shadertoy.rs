//! Gives a Shadertoy shader its `main`.
//!
//! The wrapper is preprocessed on its own and then has its names prefixed, so that the user's
//! macros and functions can be called anything.

use std::collections::HashSet;

use super::declarations;
use super::token::{Kind, Origin, Token, Tree, trees};

/// In the library.
pub const WRAPPER: &str = "shadertoy.glsl";
pub const ENTRY_POINT: &str = "mainImage";

/// The wrapper's `gl_FragCoord` with y pointing up.
const FLIPPED_FRAG_COORD: &str = "frag_coord";
const Y_DERIVATIVES: [&str; 3] = ["dFdy", "dFdyFine", "dFdyCoarse"];

/// Where `mainImage` is defined, if there is no `main`.
pub fn entry_point(tokens: &[Token]) -> Option<Origin> {
    let trees: Vec<Tree> = trees(tokens).collect();
    let definition = |name| {
        let defines = |window: &&[Tree]| {
            window
                .iter()
                .zip([name, "(", "{"])
                .all(|(tree, text)| tree.first.is(text))
        };
        trees
            .windows(3)
            .find(defines)
            .map(|window| window[0].first.origin)
    };
    definition(ENTRY_POINT).filter(|_| definition("main").is_none())
}

/// Puts the user's code just before the wrapper's `void main`.
pub fn wrap(user: Vec<Token>, entry_point: Origin, mut wrapper: Vec<Token>) -> Vec<Token> {
    prefix_globals(&mut wrapper);
    let main = wrapper.iter().position(|token| token.is("main"));
    let main = wrapper.split_off(main.map_or(wrapper.len(), |name| name.saturating_sub(1)));
    for token in user {
        if token.is("gl_FragCoord") {
            wrapper.push(token.replaced(Kind::Word, &prefixed(FLIPPED_FRAG_COORD)));
        } else if Y_DERIVATIVES.contains(&&*token.text) {
            wrapper.extend([token.replaced(Kind::Punctuation, "-"), token]);
        } else if token.is("out") && matches!(&wrapper[..], [.., name, _] if name.is(ENTRY_POINT)) {
            // WebGL starts an `out` parameter at zero, and `color += ...` relies on that.
            wrapper.push(token.replaced(Kind::Word, "inout"));
        } else {
            wrapper.push(token);
        }
    }
    // An error in `main` means that `mainImage` has the wrong parameters, so report it there.
    wrapper.extend(main.into_iter().map(|token| Token {
        origin: entry_point,
        ..token
    }));
    wrapper
}

/// Renames all but `main` and the uniform block, which the host and the user know by name.
fn prefix_globals(wrapper: &mut [Token]) {
    let private: HashSet<_> = declarations::parse(wrapper)
        .into_iter()
        .filter(|global| global.members.is_empty() || &*global.ty == "struct")
        .map(|global| global.name.text)
        .filter(|name| &**name != "main")
        .collect();
    for token in wrapper
        .iter_mut()
        .filter(|token| private.contains(&token.text))
    {
        token.text = prefixed(&token.text).into();
    }
}

fn prefixed(name: &str) -> String {
    format!("vkmarble_wrapper_{name}")
}
