//! Finds global declarations without parsing GLSL: a name that follows a type is being declared.
//!
//! The code may be wrong, as shaderc has not yet seen it. That only loses declarations.

use std::rc::Rc;

use super::token::{Kind, Token, Tree, trees};

pub struct Declaration {
    pub name: Token,
    /// The word before the name: a type, `struct`, or the `uniform`, `in` or `out` of a block.
    pub ty: Rc<str>,
    /// Of a struct or a block.
    pub members: Vec<Declaration>,
}

pub fn parse(tokens: &[Token]) -> Vec<Declaration> {
    let is_length = |tree: &Tree| tree.first.is("[");
    let mut trees = trees(tokens).filter(|tree| !is_length(tree)).peekable();
    let mut found = Vec::new();
    // What the names of the current statement share.
    let mut shared: Option<Rc<str>> = None;
    while let Some(Tree { first: name, .. }) = trees.next() {
        if name.is("=") {
            let is_value = |tree: &Tree| !tree.first.is(",") && !tree.first.is(";");
            while trees.next_if(is_value).is_some() {}
        } else if name.kind != Kind::Word {
            shared = shared.filter(|_| name.is(","));
        } else if name.is("layout")
            || (trees.peek()).is_some_and(|next| next.first.kind == Kind::Word)
        {
            shared = Some(Rc::clone(&name.text));
        } else if let Some(body) = trees.next_if(|next| next.first.is("{")) {
            // A struct without a name is recorded under the name `struct`.
            let ty = shared.replace(Rc::clone(&name.text));
            found.push(Declaration {
                name: name.clone(),
                ty: ty.unwrap_or_else(|| Rc::clone(&name.text)),
                members: parse(body.inside),
            });
        } else if let Some(ty) = &shared {
            found.push(Declaration {
                name: name.clone(),
                ty: Rc::clone(ty),
                members: Vec::new(),
            });
        }
    }
    found
}
