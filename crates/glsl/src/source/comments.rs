//! The comment that belongs to a declaration.

use super::token::{Kind, Token};

/// For the name at `index` among a file's `tokens`: the comment after it, else those above it.
pub fn of(tokens: &[Token], index: usize) -> String {
    let (before, after) = tokens.split_at(index);
    let mut comments = trailing(after);
    if comments.is_empty() {
        comments = above(before);
    }
    let lines = comments.iter().flat_map(|comment| lines_of(&comment.text));
    lines
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The comments on the rest of the line, up to the next declaration.
fn trailing(after: &[Token]) -> Vec<&Token> {
    let mut comments = Vec::new();
    let (mut has_ended, mut is_last_member) = (false, false);
    for token in after {
        match token.kind {
            Kind::Newline => break,
            Kind::Comment => comments.push(token),
            Kind::Word if !comments.is_empty() || (has_ended && !is_last_member) => break,
            _ => {
                has_ended |= token.is(";");
                is_last_member |= token.is("}");
            }
        }
    }
    comments
}

/// The lines that hold only comments, directly above a declaration that starts its line.
fn above(before: &[Token]) -> Vec<&Token> {
    let is_comment = |token: &Token| token.kind == Kind::Comment;
    let mut lines = before.rsplit(|token| token.kind == Kind::Newline);
    let own_line = lines.next().unwrap_or_default();
    if own_line.iter().any(|token| token.is(";") || token.is("{")) {
        return Vec::new();
    }
    let lines: Vec<_> = lines
        .take_while(|line| !line.is_empty() && line.iter().all(is_comment))
        .collect();
    lines
        .into_iter()
        .rev()
        .chain([own_line])
        .flatten()
        .filter(|token| is_comment(token))
        .collect()
}

fn lines_of(comment: &str) -> impl Iterator<Item = &str> {
    let text = match comment.strip_prefix("/*") {
        Some(block) => block.trim_end_matches("*/"),
        None => comment.trim_start_matches('/'),
    };
    text.lines()
        .map(|line| line.trim_start().trim_start_matches('*').trim())
}
