//! Shaders that would exhaust the compiler or the driver, and large ones that would not.

use std::thread;

use vkmarble_glsl::Compiler;

use crate::support::*;

/// `line(n, n - 1)` for each n from 1 to `count`, joined by `separator`.
fn chain(count: usize, separator: &str, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count)
        .map(|n| line(n, n - 1))
        .collect::<Vec<_>>()
        .join(separator)
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

#[track_caller]
fn assert_body_refused(declarations: &str, body: &str, words: &str) {
    assert_refused(
        "a.frag",
        &fragment(declarations, &format!("{body} // here")),
        words,
    );
}

#[track_caller]
fn assert_declarations_refused(declarations: &str, body: &str, words: &str) {
    assert_refused(
        "a.frag",
        &fragment(&format!("\n{declarations} // here"), body),
        words,
    );
}

/// The error has no line of its own, and so has that of `main`.
#[track_caller]
fn assert_exhausts(declarations: &str, body: &str, words: &str) {
    let error = first_error(compile("a.frag", &fragment(declarations, body)));
    assert_error(&error, "a.frag:3", words);
}

#[test]
fn deep_code_compiles_from_a_small_stack() {
    let body = format!(
        "float x = gl_FragCoord.x; color.r = x{}; color.g = {};",
        "+x".repeat(9900),
        nested("F(", "x", ")", 100)
    );
    let files = folder("a.frag", fragment("#define F(a) abs(a)", &body));
    let mut compiler = Compiler::new(&[]);
    let small = thread::Builder::new().stack_size(512 << 10);
    let shader = small
        .spawn(move || files.compile_with(&mut compiler, "a.frag"))
        .unwrap()
        .join()
        .unwrap()
        .unwrap();
    let additions = instructions(&shader)
        .into_iter()
        .filter(|instruction| instruction.class.opname == "FAdd");
    assert_eq!(additions.count(), 9900);
}

#[test]
fn deep_syntax_is_refused() {
    for operator in ["+color", ",color"] {
        let body = format!("color = color{};", operator.repeat(120_000));
        assert_exhausts("", &body, "ran out of stack");
    }
    assert_body_refused("", &nested("(", "1", ")", 5000), "brackets nest");
    assert_body_refused(
        "#define F(a) a",
        &nested("F(", "1", ")", 500),
        "macro calls nest",
    );
    assert_body_refused(
        "",
        &nested("if (color.r > 2.0) discard; else ", ";", "", 300),
        "nest more than 256",
    );
    assert_declarations_refused(
        &format!("#if {}", nested("(", "1", ")", 5000)),
        "",
        "cannot evaluate",
    );
}

#[test]
fn long_sources_are_refused() {
    assert_error(
        &first_error(compile("a.frag", &" ".repeat(3 << 20))),
        "a.frag:1",
        "exceed 2097152 bytes",
    );
    assert_body_refused("", &";".repeat(300_000), "250000 tokens");
    let files = (0..40).fold(folder("a.frag", "#include \"0\""), |files, n| {
        files.with(&n.to_string(), format!("#include \"{}\"", n + 1))
    });
    assert_error(
        &first_error(files.compile("a.frag")),
        "31:1",
        "includes nest",
    );
}

#[test]
fn whatever_doubles_thirty_times_is_refused() {
    let macros = chain(30, "\n", |n, m| format!("#define M{n} M{m} M{m}"));
    assert_body_refused(&format!("#define M0\n{macros}"), "M30", "macros expand");
    assert_body_refused(
        "#define J(a) a##a\n#define D(a) J(a)",
        &nested("D(", "x", ")", 30),
        "macros expand",
    );

    let calls = chain(30, " ", |n, m| {
        format!("float f{n}() {{ return f{m}() + f{m}(); }}")
    });
    assert_declarations_refused(
        &format!("float f0() {{ return 1.0; }} {calls}"),
        "f30();",
        "500000 instructions",
    );

    assert_exhausts(&nested_constants(8), "", "memory");
}

/// `a1` to `a{count}`, each of which holds the one before it sixteen times.
fn nested_constants(count: usize) -> String {
    let arrays = chain(count, " ", |n, m| {
        let items = vec![format!("a{m}"); 16].join(",");
        format!("const float a{n}{} = {{ {items} }};", "[]".repeat(n))
    });
    format!("const float a0 = 1.0; {arrays}")
}

/// `S0` to `S{count}`, each with `members` of the type before it.
fn nested_structs(count: usize, members: &str) -> String {
    let structs = chain(count, " ", |n, m| {
        format!("struct S{n} {{ S{m} {members}; }};")
    });
    format!("struct S0 {{ float {members}; }}; {structs}")
}

#[test]
fn types_and_constants_that_nest_too_far_are_refused() {
    assert_declarations_refused(
        &nested_structs(8, "a, b, c, d"),
        "S8 s; s = s;",
        "65536 elements",
    );
    assert_declarations_refused(&nested_structs(3000, "a"), "S3000 s; s = s;", "16 deep");
    assert_exhausts(
        "",
        &format!("float a{}; a = a;", "[1]".repeat(20)),
        "16 deep",
    );
    assert_exhausts(
        &nested_constants(5),
        "color.r = a5[int(color.r)][0][0][0][0];",
        "65536 elements",
    );
}

#[test]
fn what_is_huge_and_unused_costs_nothing() {
    let functions = chain(3000, " ", |n, _| format!("void f{n}() {{}}"));
    let variables = "float a[10000000]; struct { vec2 v[1000]; } b[1000000];";
    let source = fragment(&(functions + &nested_structs(30, "a, b")), variables);
    assert!(instructions(&accepted("a.frag", &source)).len() < 50);
}

#[test]
fn large_variables_are_refused() {
    assert_body_refused(
        "const int N = 1000;",
        "struct { vec2 v[N]; } a[N * N], b; a[0] = b;",
        "8000000000 bytes",
    );
    assert_body_refused("", "float a[int(1e7)]; a[0] = 1.0;", "40000000 bytes");
    assert_declarations_refused("vec4 a[5000];", "a[0] = color;", "80000 bytes");
    assert_body_refused(
        "void f() { vec4 a[4000]; a[0].x = 1.0; }",
        &"f();".repeat(5),
        "local arrays",
    );
}

#[test]
fn a_heavy_ray_marcher_is_well_within_the_limits() {
    let table = format!(
        "const vec4 TABLE[] = {{ {} }};",
        chain(512, ",", |n, _| format!("vec4({n})"))
    );
    let map = format!(
        "float map(vec3 p) {{ float d = 1e9; {} return d; }}",
        "d = min(d, length(p - 1.0) - 0.5);".repeat(500)
    );
    let body = format!(
        "color = TABLE[int(color.r)]; {}",
        "color.r += map(color.rgb);".repeat(40)
    );
    assert_eq!(
        accepted("a.frag", &fragment(&(table + &map), &body)).warnings,
        []
    );
}
