//! Mistakes that crash shaderc as it recovers from them, and so must be reported before it runs.

use std::collections::HashSet;

use super::declarations::{Declaration, Form};
use super::token::{Fault, Kind, Token};

pub fn check(tokens: &[Token], globals: &[Declaration]) -> Result<(), Fault> {
    let statements = tokens.split_inclusive(|token| matches!(&*token.text, ";" | "{" | "}"));
    let mut statements = statements.peekable();
    // For each open brace, whether it starts the members of a struct or a block.
    let mut scopes = Vec::new();
    while let Some(statement) = statements.next() {
        let find = |word| statement.iter().find(|token| token.is(word));
        let opens_record =
            matches!(statement, [.., name, brace] if brace.is("{") && is_record_name(name));
        let is_block = opens_record && find("struct").is_none();
        if let Some(word) = find("const").filter(|_| is_block || scopes.last() == Some(&true)) {
            return Err(word
                .origin
                .fault("a block or a member cannot be `const`; remove that word"));
        }
        match statement {
            [.., brace] if brace.is("}") => drop(scopes.pop()),
            [.., before, brace]
                if brace.is("{")
                    && before.is("=")
                    && find("shared").is_none()
                    && statements.peek().is_some_and(|next| next[0].is("}")) =>
            {
                return Err(brace
                    .origin
                    .fault("only a `shared` variable can start as `{}`; give a value"));
            }
            [.., brace] if brace.is("{") => scopes.push(opens_record),
            _ => {}
        }
    }
    check_record_names(globals)
}

fn is_record_name(token: &Token) -> bool {
    token.kind == Kind::Word && !token.is("else") && !token.is("do")
}

fn check_record_names(globals: &[Declaration]) -> Result<(), Fault> {
    let mut records = HashSet::new();
    for Declaration { name, form, .. } in globals {
        if matches!(form, Form::Record(_)) {
            records.insert(&name.text);
        } else if records.contains(&name.text) {
            return Err(name.origin.fault(format!(
                "`{}` already names a block or a struct; rename one",
                name.text
            )));
        }
    }
    Ok(())
}
