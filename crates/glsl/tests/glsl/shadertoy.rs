use crate::support::*;

fn toy(body: &str) -> String {
    format!("void mainImage(out vec4 color, in vec2 coord) {{\n{body}\n}}\n")
}

#[test]
fn main_image_gets_the_uniforms_and_no_inputs() {
    let shader = accepted("a.frag", &toy("color = vec4(iTime, iFrame, 0, 1);"));
    assert!(shader.is_shadertoy);
    assert_eq!(shader.interface.inputs, []);
    let frame = shader.interface.frame.as_ref().unwrap();
    let members: Vec<_> = frame
        .members
        .iter()
        .map(|m| (m.name.as_str(), m.offset, m.used))
        .collect();
    assert_eq!(frame.name, "Shadertoy");
    assert_eq!(
        members,
        [
            ("iResolution", 0, true),
            ("iTime", 12, true),
            ("iMouse", 16, false),
            ("iFrame", 32, true),
            ("iTimeDelta", 36, false)
        ]
    );
}

#[test]
fn a_shader_with_its_own_main_is_left_alone() {
    let shader = accepted(
        "a.frag",
        &fragment(&toy("color = vec4(0);"), "mainImage(color, vec2(0));"),
    );
    assert!(!shader.is_shadertoy);
    assert_eq!(shader.interface.frame, None);
}

#[test]
fn headers_and_names_of_the_user_do_not_disturb_the_wrapper() {
    for header in [
        "#version 300 es\nprecision highp float;",
        "#version 330 core",
        "#ifdef GL_ES\nprecision mediump float;\n#endif",
        "// void main() {}",
        "float buffer, sampler, shared;",
        "vec3 srgb_to_linear(vec3 c) { return c; } float frag_coord, linear_output, write_output;",
        "#include <vkmarble/color.glsl>",
        "#define shown 1\n#define vec3 oops\nfloat clamp;",
    ] {
        assert!(accepted("a.frag", &format!("{header}\n{}", toy("color = vec4(1);"))).is_shadertoy);
    }
}

#[test]
fn y_points_up_however_it_is_read() {
    let code = |body| accepted("a.frag", &toy(body)).spirv.clone();
    let negations = |body| {
        let code = instructions(&accepted("a.frag", &toy(body)));
        code.iter()
            .filter(|instruction| instruction.class.opname == "FNegate")
            .count()
    };
    assert_eq!(
        code("color = gl_FragCoord;"),
        code("color = vkmarble_wrapper_frag_coord;")
    );
    assert_eq!(
        negations("color.r = 1.0 -dFdy(coord).y;"),
        negations("color.r = 1.0 -dFdx(coord).y;") + 1
    );
}

#[test]
fn errors_have_the_users_lines() {
    assert_refused(
        "a.frag",
        &toy("\ncolor = texture(iChannel4, coord); // here"),
        "iChannel4",
    );
    assert_refused(
        "a.frag",
        "\nvoid mainImage(out vec3 color) {} // here",
        "mainImage",
    );
    assert_refused(
        "a.frag",
        &format!("\nlayout(location = 0) in vec3 p; // here\n{}", toy("")),
        "Shadertoy shader has none",
    );
}

#[test]
fn a_variable_may_have_a_derivatives_name() {
    accepted("a.frag", &toy("vec2 dFdy = dFdy(coord); color.rg = dFdy;"));
}
