use crate::support::*;

/// The value of a constant expression, read back as a workgroup size.
#[track_caller]
fn value(definitions: &str, expression: &str) -> u32 {
    let source = program(
        &format!("{definitions}\nlayout(local_size_x = {expression}) in;"),
        "",
    );
    accepted("a.comp", &source)
        .interface
        .workgroup
        .as_ref()
        .unwrap()
        .size[0]
}

#[test]
fn macros_expand_as_in_c() {
    for (definitions, expression, expected) in [
        ("#define A B + 1\n#define B 2", "A * 3", 5),
        ("#define A (2)", "A", 2),
        ("#define F() 4", "F()", 4),
        ("#define SQ(x) ((x) * (x))", "SQ(SQ(1 + 2))", 81),
        ("#define SECOND(a, b) b", "SECOND(max(1, 2),\n7)", 7),
        ("#define F(x) x + 1\n#define G F", "G(2)", 3),
        ("#define F(x) x\nconst int F = 6;", "F", 6),
        (
            "const int A = 3;\n#define A (A + 1)\n#define ID(x) x",
            "ID(A)",
            4,
        ),
        ("const int A = 3;\n#define A B\n#define B A", "A", 3),
        (
            "#define CAT(a, b) a ## b\n#define N1 9\n#define N 5",
            "CAT(N, 1)",
            9,
        ),
        (
            "#define CAT(a, b, c) a##b##c",
            "CAT(1, , 2) + CAT(, , 3)",
            15,
        ),
        ("#define A 1 + \\\n 2 // note", "A", 3),
        ("#define A 1 /* two\nlines */ + 1", "A", 2),
        ("#define A 1\n#define A 1\n#undef A\n#define A 8", "A", 8),
        ("\n\n\n", "__LINE__", 5),
        ("\n#line 50\n#", "__LINE__ + __FILE__", 51),
        (
            "#define N 20\n#line N + 1 N /*\n*/",
            "__LINE__ * __FILE__",
            420,
        ),
        ("#line 1 3\n#line 9 \"a.glsl\"", "__LINE__ * __FILE__", 27),
        ("const int A = __LINE__;\n#line 50", "A", 1),
        ("", "GL_FRAGMENT_PRECISION_HIGH", 1),
        ("", "__VERSION__", 450),
        ("#version 460 core", "__VERSION__", 460),
        ("", "int(1e+1 + 25.e-1 + .5) + 0x1e+1", 44),
    ] {
        assert_eq!(value(definitions, expression), expected, "{definitions}");
    }
}

#[test]
fn conditions_evaluate_as_in_c() {
    for (condition, expected) in [
        ("1 + 2 * 3 == 7 && 8 - 2 - 1 == 5", true),
        ("(1 << 4 | 1) == 0x11 && 010 == 8u", true),
        ("-1 < 0 && ~0 == -1 && 7 % 4 / 2 == 1", true),
        ("defined A && defined(VULKAN) && A > 1", true),
        ("defined GL_ES || UNKNOWN || !A", false),
        ("0 && 1 / 0", false),
    ] {
        let definitions =
            format!("#define A 2\n#if {condition}\n#define R 1\n#else\n#define R 2\n#endif");
        assert_eq!(value(&definitions, "R") == 1, expected, "{condition}");
    }
}

#[test]
fn only_the_first_true_branch_is_taken() {
    let definitions = "#ifdef X\n#if 1\nit's π\n#else\n#error no\n#endif\n#elif 1\n#define R 2\n#elif 1\n#define R 3\n#else\n#define R 4\n#endif";
    assert_eq!(value(definitions, "R"), 2);
}

#[test]
fn a_wrong_directive_is_an_error_at_its_line() {
    for (lines, words) in [
        ("#if 1 // here", "no `#endif`"),
        ("#endif // here", "no `#if`"),
        ("#if 1\n#else\n#else // here", "no `#if`"),
        ("#if 1 / 0 // here", "cannot evaluate"),
        ("#line x // here", "write `#line 12`"),
        ("#ifdef // here", "needs a name"),
        ("#inclde \"a\" // here", "no directive `#inclde`"),
        ("#error not yet // here", "not yet"),
        ("#define A 1\n#define A 2 // here", "already defined"),
        ("#define F(a, a) a // here", "each name once"),
        (
            "#define F(a) a\nint x = F(1, 2); // here",
            "takes 1 arguments, not 2",
        ),
        ("#define F(a) a\nint x = F(1; // here", "closing `)`"),
        ("#define J(a, b) a##b\nJ(/, /) // here", "cannot join"),
        (
            "#define H #\nH extension all : warn // here",
            "first thing on its line",
        ),
        ("#version 45 // here", "#version 450"),
        ("int a;\n#version 450 // here", "before any code"),
        ("\n/* open // here", "never ends"),
        (
            "#define BAD \\\n missing\n#line 90\nint a = BAD; // here",
            "undeclared",
        ),
    ] {
        assert_refused("a.frag", &fragment(lines, ""), words);
    }
}

#[test]
fn an_error_has_its_true_line_and_a_note_with_the_renumbered_one() {
    for mistake in ["int a = missing;", "#error missing"] {
        let source = fragment(&format!("#line 90 \"stone.m4\"\n\n{mistake}"), "");
        let error = first_error(compile("a.frag", &source));
        assert_error(&error, "a.frag:3", "missing");
        let (directive, note) = &error.notes[0];
        assert_eq!(position(directive), "a.frag:1");
        assert_eq!(note, "that is line 91 of \"stone.m4\"");
    }
}
