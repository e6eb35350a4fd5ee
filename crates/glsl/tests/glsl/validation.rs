//! Mistakes that crash shaderc, or that it turns into SPIR-V which no driver should get.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op};
use vkmarble_glsl::{Executable, Shader, Workarounds};

use crate::support::*;

const INVALID: &str = "Vulkan does not allow";

#[test]
fn a_mishandled_declaration_is_an_error_at_its_line() {
    for (declaration, words) in [
        ("struct S { const float a; }; S s;", "structure members"),
        ("const int N = {}; float a[N];", "crashed"),
        (
            "layout(push_constant) uniform P { float a; };\nconst float P[] = { 1.0 };",
            "crashed",
        ),
        (
            "const layout(push_constant) uniform Params { float a; };",
            "storage qualifiers",
        ),
        (
            "layout(binding = 1, location = 1) uniform sampler2D s;",
            INVALID,
        ),
        ("layout(set = 0, location = 0) in vec2 uv;", INVALID),
        ("layout(binding = 1) flat uniform sampler2D s;", INVALID),
        (
            "layout(location = 0) in Block { int kind; };",
            "make it `flat`",
        ),
    ] {
        let declarations =
            format!("float before;\nfloat f() {{\nreturn 1.0; }}\n{declaration} // here");
        assert_refused("a.frag", &fragment(&declarations, ""), words);
    }
}

#[test]
fn a_mishandled_statement_is_an_error_at_its_line() {
    let extensions = "#extension GL_EXT_debug_printf : enable\n#extension GL_EXT_control_flow_attributes : enable";
    let cases: String = (0..17_000).map(|n| format!("case {n}:")).collect();
    for (statement, words) in [
        ("color.r = gl_FragDepth;", INVALID),
        (
            "[[unroll, dont_unroll]] while (color.r < 2.0) color++;",
            INVALID,
        ),
        (
            &format!("switch (int(color.r)) {{ {cases} break; }}"),
            INVALID,
        ),
        ("debugPrintfEXT(color);", "format string"),
    ] {
        let body = format!("color.g++;\n{statement} // here\ncolor.b++;");
        assert_refused("a.frag", &fragment(extensions, &body), words);
    }
    let global = "\nprecise float x = 1.0;\nfloat f() { return x; } // here";
    assert_refused("a.frag", &fragment(global, "color.r = f();"), INVALID);
    let query = program(
        "layout(binding = 1) uniform sampler2D s;",
        "textureQueryLod(s, vec2(0)); // here",
    );
    assert_refused("a.comp", &query, "only a fragment shader");
}

#[test]
fn the_rewrites_share_a_pixel_position_that_the_shader_declares_but_never_reads() {
    for declaration in [
        "float unreached() { return gl_FragCoord.x; }",
        "layout(origin_upper_left) in vec4 gl_FragCoord;",
    ] {
        let shader = accepted("a.frag", &fragment(declaration, "color /= color.r;"));
        let words = Executable::new(&shader, Workarounds::ALL).unwrap().spirv;
        let decoration = [Decoration::BuiltIn as u32, BuiltIn::FragCoord as u32];
        let is_position =
            |it: &&[u32]| it[0] == 4 << 16 | Op::Decorate as u32 && it[2..] == decoration;
        assert_eq!(
            words.windows(4).filter(is_position).count(),
            1,
            "{declaration}"
        );
    }
}

#[test]
fn what_is_rewritten_for_one_driver_is_validated_again() {
    let mut shader = Shader::clone(&accepted("a.frag", &fragment("", "color /= 0.0;")));
    assert!(Executable::new(&shader, Workarounds::ALL).is_ok());
    let header = 3 << 16 | Op::ExecutionMode as u32;
    let start = shader.spirv.iter().position(|&word| word == header);
    shader.spirv[start.unwrap() + 2] = ExecutionMode::OriginLowerLeft as u32;
    let error = first_error(Executable::new(&shader, Workarounds::ALL));
    assert_error(&error, "a.frag:3", "invalid SPIR-V");
}
