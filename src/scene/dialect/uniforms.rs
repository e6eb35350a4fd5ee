//! The uniforms that a file declares, read from its text without compiling it.

use std::collections::HashSet;
use std::rc::Rc;

use vkmarble_glsl::Lexeme;

/// One name in a `uniform` declaration.
pub struct Uniform {
    pub ty: Rc<str>,
    pub name: Rc<str>,
    pub line: u32,
}

/// Each name once, whatever `#if` it is under.
pub fn declared_in(lexemes: &[Lexeme]) -> Vec<Uniform> {
    let is_qualifier = |it: &&Lexeme| matches!(&*it.text, "lowp" | "mediump" | "highp");
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    for declaration in lexemes.split(|it| &*it.text == "uniform").skip(1) {
        let words = declaration
            .iter()
            .take_while(|it| !matches!(&*it.text, ";" | "{" | "="));
        let words = Vec::from_iter(words.filter(|it| !is_qualifier(it)));
        for (index, [before, name]) in words.array_windows().enumerate() {
            let is_word = name
                .text
                .starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
            if is_word && (index == 0 || &*before.text == ",") && seen.insert(&name.text) {
                found.push(Uniform {
                    ty: words[0].text.clone(),
                    name: name.text.clone(),
                    line: name.line,
                });
            }
        }
    }
    found
}
