//! What OpenGL and WebGL take, and Vulkan's GLSL does not.

use crate::support::*;

#[test]
fn names_that_later_versions_took_are_the_users() {
    let words = "sample precise buffer shared filter patch common active smooth sampler \
                 texture uint image2D texture2D length readonly";
    for word in words.split_whitespace() {
        for (declarations, body) in [
            ("", "float a, WORD = 2.0; color.r = WORD;"),
            ("float WORD() { return 1.0; }", "color.r = WORD();"),
            (
                "float f(in float WORD) { return WORD; }",
                "color.r = f(1.0);",
            ),
            ("struct S { float WORD; };", "S s; color.r = s.WORD;"),
            ("uniform vec2 WORD;", "color.rg = WORD;"),
        ] {
            accepted(
                "a.frag",
                &fragment(declarations, body).replace("WORD", word),
            );
        }
    }
    accepted(
        "a.frag",
        &fragment("struct sample { float x; };", "sample s; color.r = s.x;"),
    );
}

#[test]
fn a_word_can_be_a_name_and_a_keyword_in_one_shader() {
    let declarations = "shared float total; buffer items { float item[]; };";
    let body = "float shared = 1.0, buffer = total; item[0] = shared + buffer;";
    accepted("a.comp", &program(declarations, body));
    let declarations = "uniform sampler2D texture; struct S { float length; };";
    let body = "S s; float a[2]; color = texture2D(texture, vec2(s.length, a.length()));";
    let shader = accepted("a.frag", &fragment(declarations, body));
    assert_eq!(shader.interface.samplers[0].name, "texture");
}

#[test]
fn functions_of_later_versions_can_be_defined_or_overloaded() {
    for (declarations, body) in [
        ("int round(float x) { return 1; }", "int i = round(0.2);"),
        (
            "int min3(int a, int b, int c) { return a; }",
            "min3(1, 2, 3);",
        ),
        ("mat2 inverse(mat2 m) { return m; }", "inverse(mat2(1));"),
        (
            "float inverse(float x) { return x; }",
            "inverse(mat2(inverse(1.0)));",
        ),
        ("float tanh(const in float x) { return x; }", "tanh(1.0);"),
        (
            "int max(int a, int b) { return a; }",
            "max(1, 2); max(color, 0.5);",
        ),
        (
            "vec4 texture(sampler2D s, vec2 p) { return texture2D(s, p); }",
            "",
        ),
    ] {
        accepted("a.frag", &fragment(declarations, body));
    }
}

#[test]
fn a_constant_may_need_a_function_or_a_uniform() {
    let declarations =
        "uniform float k; const mat2 a = inverse(mat2(2)); const float b = a[0].x * k;
        float list[3]; const int count = list.length(); float other[count];";
    accepted("a.frag", &fragment(declarations, "color.r = b + other[0];"));
}

#[test]
fn a_version_has_its_own_macros() {
    for (version, condition) in [
        ("", "!defined GL_ES && __VERSION__ == 450"),
        ("#version 100", "GL_ES == 1 && __VERSION__ == 100"),
        ("#version 120", "!defined GL_ES && __VERSION__ == 120"),
        ("#version 300 es", "GL_ES == 1 && __VERSION__ == 300"),
    ] {
        let source = format!(
            "{version}\n#extension GL_EXT_shader_texture_lod : enable\n#if {condition}\n\
             precision mediump float; void main() {{ gl_FragData[0] = vec4(1); }}\n#endif"
        );
        accepted("a.frag", &source);
    }
}

#[test]
fn errors_have_the_users_lines_and_names() {
    for (declarations, words) in [
        (
            "float sample;\nfloat sample; // here",
            "'sample' : redefinition",
        ),
        (
            "uniform float a;\nuniform float b = a; // here",
            "`b` must be a constant",
        ),
        (
            "uniform float a;\nuniform vec2 b = 1.0; // here",
            "cannot convert",
        ),
        ("uniform float a;\nvoid f() { a = 1.0; } // here", "uniform"),
    ] {
        assert_refused("a.frag", &fragment(declarations, ""), words);
    }
    let source = program(
        "attribute vec2 texcoord; // here",
        "gl_Position.xy = texcoord;",
    );
    assert_refused("a.vert", &source, "position, normal");
}

#[test]
fn outputs_with_no_layout_take_the_free_locations_in_order() {
    let declarations = "out vec4 a, idle, c; layout(location = 1) out vec4 b;";
    let shader = accepted("a.frag", &program(declarations, "a = b = c = vec4(1);"));
    let outputs = shader.interface.outputs.iter();
    let places = Vec::from_iter(outputs.map(|it| (&*it.name, it.location)));
    assert_eq!(places, [("a", 0), ("b", 1), ("c", 2)]);
}

#[test]
fn a_stray_semicolon_is_passed_over() {
    accepted("a.frag", &fragment("float a;; void f() {};", "f();"));
}

#[test]
fn a_macro_that_is_defined_as_itself_keeps_its_meaning() {
    accepted(
        "a.frag",
        &fragment("#define A 1.0\n#define A A", "color.r = A;"),
    );
}

#[test]
fn old_code_may_wish_for_an_unknown_extension() {
    let source = |behavior| {
        fragment(
            &format!("#version 100\n#extension GL_X : {behavior} // here"),
            "",
        )
    };
    accepted("a.frag", &source("enable"));
    assert_refused("a.frag", &source("require"), "not available");
}
