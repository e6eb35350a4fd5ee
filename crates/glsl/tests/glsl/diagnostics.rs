//! What errors say, and where.

use vkmarble_glsl::{Diagnostic, Diagnostics, Place, Severity};

use crate::support::*;

fn place(source: &str) -> Place {
    Place {
        path: "a.frag".into(),
        line: 7,
        source: source.into(),
    }
}

#[test]
fn the_printed_form_starts_with_path_and_line() {
    let error = Diagnostic::error(&place("\t x = y;"), "bad").note(&place("float y;"), "see");
    let all = Diagnostics(vec![
        error,
        Diagnostic::warning(&place(""), "odd"),
        Diagnostic::unplaced("lost"),
    ]);
    assert_eq!(
        all.to_string(),
        "a.frag:7: error: bad\n    x = y;\na.frag:7: note: see\n    float y;\na.frag:7: warning: odd\nerror: lost"
    );
}

#[test]
fn a_shown_line_is_short_and_cannot_command_a_terminal() {
    let shown = |source: &str| Diagnostic::error(&place(source), "bad").to_string();
    assert_eq!(shown("a\x1b[2J"), "a.frag:7: error: bad\n    a\u{fffd}[2J");
    assert_eq!(
        shown(&"é".repeat(5000)),
        format!("a.frag:7: error: bad\n    {}…", "é".repeat(200))
    );
}

#[test]
fn each_wrong_line_is_reported_once() {
    let errors = compile("a.frag", &fragment("", "color = a + b;\n\ncolor = c;")).unwrap_err();
    let lines: Vec<_> = errors
        .0
        .into_iter()
        .map(|error| error.place.unwrap().line)
        .collect();
    assert_eq!(lines, [5, 7]);
}

#[test]
fn errors_without_a_line_from_shaderc_get_one() {
    assert_refused(
        "a.frag",
        "float helper() { return 1.0; } // here",
        "no `void main()`",
    );
    assert_refused(
        "a.frag",
        &fragment("\nfloat f(float x); // here", "f(1.0);"),
        "No function definition",
    );
    assert_refused(
        "a.frag",
        &fragment("\nfloat f(float x) { return f(x); } // here", "f(1.0);"),
        "Recursion",
    );
    assert_refused(
        "a.frag",
        "void main() {\nint a; // here\n\n",
        "syntax error",
    );
}

#[test]
fn a_warning_does_not_stop_the_shader() {
    let shader = accepted("a.frag", &fragment("", "switch (1) { case 1: }"));
    let [warning] = &shader.warnings[..] else {
        panic!("{:?}", shader.warnings)
    };
    assert_eq!(warning.severity, Severity::Warning);
    assert_eq!(warning.place.as_ref().unwrap().line, 5);
}
