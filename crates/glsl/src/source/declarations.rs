//! Finds declarations without parsing GLSL: a name that follows a type is being declared.
//!
//! The code may be wrong, as shaderc has not yet seen it. That only loses declarations.

use std::rc::Rc;

use super::token::{Kind, Token, Tree, trees};

/// The words that may precede a name without declaring it.
const STATEMENTS: [&str; 4] = ["return", "else", "case", "do"];

pub struct Declaration {
    pub name: Token,
    /// The word before the name: a type, `struct`, or the `uniform`, `in` or `out` of a block.
    pub ty: Rc<str>,
    pub form: Form,
}

pub enum Form {
    Variable {
        is_const: bool,
        /// What stands in each `[]`, on the type or on the name.
        lengths: Vec<Vec<Token>>,
        initializer: Vec<Token>,
    },
    /// A struct or a block, with its members.
    Record(Vec<Declaration>),
    /// With its parameters, and the variables of all its scopes.
    Function(Vec<Declaration>),
}

impl Declaration {
    pub fn members(&self) -> &[Declaration] {
        match &self.form {
            Form::Record(members) => members,
            _ => &[],
        }
    }
}

/// The type that the names of a statement share.
#[derive(Clone)]
struct Specifier {
    ty: Rc<str>,
    lengths: Vec<Vec<Token>>,
}

impl Specifier {
    fn named(name: &Token) -> Self {
        Self {
            ty: Rc::clone(&name.text),
            lengths: Vec::new(),
        }
    }
}

pub fn parse(tokens: &[Token]) -> Vec<Declaration> {
    let trees: Vec<Tree> = trees(tokens).collect();
    let mut rest = &trees[..];
    let mut found = Vec::new();
    let mut specifier: Option<Specifier> = None;
    let mut is_const = false;
    while let Some(tree) = rest.split_off_first() {
        let name = tree.first;
        if name.kind != Kind::Word || STATEMENTS.contains(&&*name.text) {
            found.extend(parse(tree.inside));
            if !name.is(",") {
                (specifier, is_const) = (None, is_const && name.is("("));
            }
            continue;
        }
        is_const |= name.is("const");
        if name.is("struct") && rest.first().is_some_and(|next| next.first.is("{")) {
            // A struct without a name is recorded under the name `struct`.
            specifier = Some(Specifier::named(name));
        }
        let mut lengths = Vec::new();
        while let Some(brackets) = take(&mut rest, "[") {
            lengths.push(brackets.to_vec());
        }
        let names_a_type = name.is("layout")
            || rest
                .first()
                .is_some_and(|next| next.first.kind == Kind::Word);
        let Some(shared) = specifier.clone().filter(|_| !names_a_type) else {
            specifier = Some(Specifier {
                ty: Rc::clone(&name.text),
                lengths,
            });
            continue;
        };
        let form = if let Some(members) = take(&mut rest, "{") {
            specifier = Some(Specifier::named(name));
            Form::Record(parse(members))
        } else if let Some(parameters) = take(&mut rest, "(") {
            (specifier, is_const) = (None, false);
            let body = take(&mut rest, "{").unwrap_or_default();
            Form::Function([parameters, body].into_iter().flat_map(parse).collect())
        } else {
            lengths.extend(shared.lengths);
            Form::Variable {
                is_const,
                lengths,
                initializer: initializer(&mut rest),
            }
        };
        found.push(Declaration {
            name: name.clone(),
            ty: shared.ty,
            form,
        });
    }
    found
}

/// Takes the next tree if it starts with `text`, and returns what is inside it.
fn take<'a>(rest: &mut &[Tree<'a>], text: &str) -> Option<&'a [Token]> {
    rest.first().filter(|tree| tree.first.is(text))?;
    rest.split_off_first().map(|tree| tree.inside)
}

fn initializer(rest: &mut &[Tree]) -> Vec<Token> {
    if take(rest, "=").is_none() {
        return Vec::new();
    }
    let end = rest
        .iter()
        .position(|tree| tree.first.is(",") || tree.first.is(";"));
    let value = rest
        .split_off(..end.unwrap_or(rest.len()))
        .unwrap_or_default();
    value.iter().flat_map(|tree| tree.all).cloned().collect()
}
