use std::path::PathBuf;

use crate::support::*;

#[test]
fn quotes_are_relative_to_the_including_file_and_each_file_is_read_once() {
    let header = "#extension GL_GOOGLE_include_directive : require\n#include \"sub/b.glsl\"\n\
        #include \"c é.glsl\"\n#include <vkmarble/d.glsl>\n# include <vkmarble/d.glsl> // again";
    let files = folder("s/a.frag", fragment(header, "color.r = b() + c() + d();"))
        .with(
            "s/sub/b.glsl",
            "#pragma once\n#include \"../c é.glsl\"\nfloat b() { return c(); }",
        )
        .with("s/c é.glsl", "float c() { return 1.0; }")
        .with("lib/d.glsl", "float d() { return 2.0; }");
    assert_eq!(files.compile("s/a.frag").unwrap().warnings, []);
    let expected = [
        "s/a.frag",
        "s/sub/b.glsl",
        "s/sub/../c é.glsl",
        "lib/d.glsl",
    ];
    assert_eq!(files.take_reads(), expected.map(PathBuf::from));
}

#[test]
fn errors_in_and_after_an_include_have_their_own_lines() {
    let files = folder("a.frag", fragment("#include \"b.glsl\"", "oops;"))
        .with("b.glsl", "\n\n\n\n\n\n\nfloat b = bad;\n");
    let errors = files.compile("a.frag").unwrap_err().0;
    assert_error(&errors[0], "b.glsl:8", "'bad'");
    assert_error(&errors[1], "a.frag:5", "'oops'");
}

#[test]
fn a_repeat_that_new_macros_would_break_is_left_out() {
    let shared = "#define N 4\nlayout(push_constant) uniform Params { float seed; };";
    for between in ["#define seed (seed + 1.0)", "#undef N\n#define N 8"] {
        let header = format!("#include \"b.glsl\"\n{between}\n#include \"c.glsl\"");
        let files = folder("a.frag", fragment(&header, "color.r = c();"))
            .with("b.glsl", shared)
            .with(
                "c.glsl",
                "#include \"b.glsl\"\nfloat c() { return seed * N; }",
            );
        let shader = files.compile("a.frag").unwrap();
        assert_eq!(shader.interface.push_constants[0].name, "seed");
    }
}

#[test]
fn a_repeat_inside_a_function_is_never_left_out() {
    let twice = |second| {
        format!("#define K 0.25\n#include \"add\"\n#undef K\n#define K {second}\n#include \"add\"")
    };
    let compile = |header, body: &str| {
        let files = folder("a.frag", fragment(header, body)).with("add", "\ncolor.r += K;");
        files.with("n", "const int n = N;").compile("a.frag")
    };
    assert_error(&first_error(compile("", &twice("typo"))), "add:2", "'typo'");
    let clash = "#define N 1\n#include \"n\"\n#undef N\n#define N 2\n#include \"n\"";
    assert_eq!(
        compile(clash, &twice("0.5")).unwrap().spirv,
        compile("const int n = 1;", "color.r += 0.25; color.r += 0.5;")
            .unwrap()
            .spirv
    );
}

#[test]
fn a_cycle_shows_its_chain() {
    let files = folder("a.frag", "#include \"b.glsl\"")
        .with("b.glsl", "\n#include \"c.glsl\"")
        .with("c.glsl", "\n\n#include \"b.glsl\"");
    let error = first_error(files.compile("a.frag"));
    assert_error(&error, "c.glsl:3", "b.glsl -> c.glsl -> b.glsl");
    assert_eq!(position(&error.notes[0].0), "b.glsl:2");
    assert_refused("a.frag", "#include \"a.frag\" // here", "a.frag -> a.frag");
}

#[test]
fn a_missing_include_is_asked_for_so_that_it_can_be_watched() {
    let files = folder("a.frag", fragment("\n#include \"later.glsl\"", ""));
    assert_error(
        &first_error(files.compile("a.frag")),
        "a.frag:2",
        "cannot include later.glsl",
    );
    assert_eq!(
        files.take_reads(),
        ["a.frag", "later.glsl"].map(PathBuf::from)
    );
    assert_refused(
        "a.frag",
        "#include <stdio.h> // here",
        "<vkmarble/file.glsl>",
    );
}

#[test]
fn a_skipped_include_is_not_read() {
    let files = folder(
        "a.frag",
        fragment("#if 0\n#include \"x\"\n#endif\n/*\n#include \"y\"\n*/", ""),
    );
    assert!(files.compile("a.frag").is_ok());
    assert_eq!(files.take_reads(), [PathBuf::from("a.frag")]);
}

/// Asserts that `a.frag`, with `declarations` and `body`, gives the code of `expected`.
#[track_caller]
fn assert_expands(files: Folder, [declarations, body]: [&str; 2], expected: [&str; 2]) {
    let files = files.with("a.frag", fragment(declarations, body));
    let shader = files.compile("a.frag");
    let shader = shader.unwrap_or_else(|errors| panic!("{errors}"));
    let expected = accepted("a.frag", &fragment(expected[0], expected[1]));
    assert!(shader.spirv == expected.spirv, "{declarations}\n{body}");
}

#[test]
fn a_file_comes_again_in_a_function_or_a_list() {
    let twice = "\n#include \"b\"\n#include \"b\"\n";
    let step = "color += 0.5;";
    assert_expands(folder("b", step), ["", twice], ["", &step.repeat(2)]);
    let list = |items| format!("const int A[] = {{ {items} }};");
    let body = "color.r = A.length();";
    assert_expands(
        folder("b", "1,"),
        [&list(twice), body],
        [&list("1, 1"), body],
    );
}

#[test]
fn a_template_comes_again_under_other_macros() {
    let files = folder(
        "twice",
        "const int TWO = 2;\nT twice(T a) { return a * TWO; }\n#undef T",
    )
    .with("outer", "#include \"twice\"");
    let instance = |ty| format!("#define T {ty}\n#include \"outer\"\n");
    let body = "color = twice(color) * twice(2.0);";
    assert_expands(
        files,
        [&["float", "vec4", "float"].map(instance).concat(), body],
        [
            "const int TWO = 2; float twice(float a) { return a * TWO; } vec4 twice(vec4 a) { return a * TWO; }",
            body,
        ],
    );
}

#[test]
fn a_repeat_that_declares_a_name_differently_leaves_it_as_it_was() {
    let source = "#define N 1\n#include \"b\"\n#undef N\n#define N 2\n#include \"b\"";
    let spirv = |header| {
        let files = folder("a.frag", fragment(header, "color.r = n;"));
        let shader = files.with("b", "\nconst int n = N;").compile("a.frag");
        shader.unwrap().spirv.clone()
    };
    assert_eq!(spirv(source), spirv("const int n = 1;"));
}

#[test]
fn an_unguarded_file_declares_nothing_twice() {
    let code = "struct S { float a; } s; layout(push_constant) uniform P { float p; };
        const float K[] = { 1, 2 }; float f(); float f() { return K[1] * p * s.a; }";
    let header = format!("#version 450\n#ifndef G\n#define G\nfloat g;\n#endif\n{code}");
    let source = "#include \"b\"\n#define OTHER\n#include \"./b\"\n#include \"b\"";
    let body = "color.r = f() + g;";
    let expected = format!("float g; {code}");
    assert_expands(folder("b", header), [source, body], [&expected, body]);
}

#[test]
fn pragma_once_and_the_library_come_once_under_any_macros() {
    let code = "float f() { return 1.0; }";
    let files = folder("b", format!("#pragma once\n{code}")).with("lib/c", "float g;");
    let both = "#include \"b\"\n#include <vkmarble/c>\n";
    let source = format!("{both}#define float int\n{both}#undef float");
    let expected = format!("{code} float g;");
    assert_expands(files, [&source, both], [&expected, ""]);
}

#[test]
fn a_guard_ends_a_cycle() {
    for (open, close) in [("#ifndef G?\n#define G?", "#endif"), ("#pragma once", "")] {
        let file = |own, other| {
            let open = open.replace('?', own);
            format!("{open}\n#include \"{other}\"\nfloat {own};\n{close}")
        };
        let files = folder("b", file("b", "c")).with("c", file("c", "b"));
        let body = "color.r = b + c;";
        assert_expands(files, ["#include \"b\"", body], ["float c; float b;", body]);
    }
}

#[test]
fn an_include_has_its_own_numbering() {
    let files = folder("b", "color.r = __LINE__ + __FILE__;\n#line 70 8\n");
    let body = "#line 20 3\n#include \"b\"\ncolor.g = __LINE__ * __FILE__;";
    assert_expands(files, ["", body], ["", "color.r = 1; color.g = 63;"]);
}

/// Thirty files, each of which includes the next twice and then has `text`, with its number for `?`.
fn diamonds(text: &str) -> Folder {
    (0..30).fold(folder("30", ""), |files, n| {
        let include = format!("#include \"{}\"\n", n + 1);
        let text = text.replace('?', &n.to_string());
        files.with(&n.to_string(), include.repeat(2) + &text)
    })
}

#[test]
fn stacked_diamonds_do_not_explode() {
    let expected: String = (0..30).rev().map(|n| format!("float f{n};")).collect();
    for text in [
        "float f?;",
        "#define M? float\nM? f?;",
        "#define T float\nT f?;\n#undef T",
    ] {
        assert_expands(diamonds(text), ["#include \"0\"", ""], [&expected, ""]);
    }
    let files = diamonds("").with("a.frag", fragment("", "#include \"0\""));
    let error = first_error(files.compile("a.frag"));
    assert!(error.message.contains("repeat more than"), "{error}");
}
