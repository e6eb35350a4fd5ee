use rspirv::spirv::{BuiltIn, Decoration, Op};
use vkmarble_glsl::{Diagnostics, Scalar, Type, check_outputs, check_vertex_inputs, link};

use crate::support::*;

/// The fragment shader's declarations are on line 2, and the vertex shader's on line 1.
fn linked(vertex: (&str, &str), (declarations, body): (&str, &str)) -> Result<(), Diagnostics> {
    let fragment = accepted("a.frag", &fragment(&format!("\n{declarations}"), body));
    link(&accepted("a.vert", &program(vertex.0, vertex.1)), &fragment)
}

#[track_caller]
fn assert_conflict(outcome: Result<(), Diagnostics>, words: &str, vertex_position: &str) {
    let error = first_error(outcome);
    assert_error(&error, "a.frag:2", words);
    assert_eq!(position(&error.notes[0].0), vertex_position);
}

#[test]
fn varyings_link_exactly_when_their_types_are_equal() {
    let declarations = [
        "flat DIRECTION vec3 v",
        "flat DIRECTION ivec3 v",
        "DIRECTION vec4 v",
        "DIRECTION vec3 v[2]",
        "DIRECTION vec3 v[3]",
        "DIRECTION mat3 v",
        "DIRECTION B { vec3 a; vec2 b; } v",
        "DIRECTION B { vec3 a; vec3 b; } v",
        "DIRECTION B { vec3 a; layout(location = 5) vec2 b; } v",
    ];
    let declared = |text: &str, direction| {
        format!(
            "layout(location = 2) {};",
            text.replace("DIRECTION", direction)
        )
    };
    for output in declarations {
        let write = if output.contains('{') {
            "v.a = vec3(0);"
        } else {
            "v = v;"
        };
        for input in declarations {
            let outcome = linked(
                (&declared(output, "out"), write),
                (&declared(input, "in"), ""),
            );
            if input == output {
                assert_eq!(outcome, Ok(()));
            } else {
                assert_conflict(outcome, "give both one type", "a.vert:1");
            }
        }
    }
}

#[test]
fn an_input_must_be_written() {
    let input = (
        "layout(location = 1, component = 2) in float v;",
        "color.r = v;",
    );
    let output = "layout(location = 1, component = 2) out float other_name;";
    assert_eq!(linked((output, "other_name = 1.0;"), input), Ok(()));
    assert_conflict(linked((output, ""), input), "not written", "a.vert:1");
    assert_conflict(
        linked(("layout(location = 1) out float v;", "v = 1.0;"), input),
        "not written",
        "a.vert:1",
    );
    assert_conflict(linked(("", ""), (input.0, "")), "not written", "a.vert:2");
}

#[test]
fn stages_agree_on_bindings() {
    let outcome = |sampler| {
        linked(
            ("layout(binding = 1) uniform sampler2D a;", ""),
            (sampler, ""),
        )
    };
    assert_eq!(outcome("layout(binding = 1) uniform sampler2D a;"), Ok(()));
    assert_eq!(outcome("layout(binding = 2) uniform sampler2D b;"), Ok(()));
    assert_conflict(
        outcome("layout(binding = 1) uniform sampler2D b;"),
        "binding 1",
        "a.vert:1",
    );
    assert_conflict(
        outcome("layout(binding = 1) uniform sampler3D a;"),
        "binding 1",
        "a.vert:1",
    );
}

#[test]
fn stages_agree_on_buffers() {
    let block = |name| format!("layout(binding = 1) buffer {name} {{ float x[]; }};");
    let outcome = |other: &str| linked((&block("a"), ""), (other, ""));
    assert_eq!(outcome(&block("a")), Ok(()));
    assert_conflict(outcome(&block("b")), "binding 1", "a.vert:1");
    assert_conflict(
        outcome("layout(binding = 1) uniform sampler2D a;"),
        "binding 1",
        "a.vert:1",
    );
}

#[test]
fn a_fragment_shader_writes_an_output_for_each_target() {
    let outcome = |outputs, body, targets| {
        check_outputs(&accepted("a.frag", &program(outputs, body)), targets)
    };
    let (one, two) = ([Type::VEC4], [Type::VEC4, Type::vector(Scalar::Uint, 1)]);
    let both = "layout(location = 0) out vec4 a;\nlayout(location = 1) out uvec2 b;";
    let writes = "a = vec4(1); b = uvec2(1);";
    assert_eq!(outcome(both, writes, &two), Ok(()));
    assert_eq!(outcome("", "gl_FragDepth = 0.5;", &[]), Ok(()));
    for (outcome, position, words) in [
        (
            outcome(both, writes, &one),
            "a.frag:2",
            "`b` has nowhere to go",
        ),
        (outcome(both, writes, &[]), "a.frag:1", "no colour target"),
        (
            outcome(both, "a = vec4(1);", &two),
            "a.frag:2",
            "never written",
        ),
        (outcome("", "", &one), "a.frag:2", "writes no colour"),
        (
            outcome(COLOR, "color = vec4(1);", &two),
            "a.frag:2",
            "out uint color1",
        ),
        (
            outcome("layout(location = 0) out vec3 c;", "", &one),
            "a.frag:1",
            "out vec4 color",
        ),
        (
            outcome("layout(location = 0) out ivec4 c;", "", &one),
            "a.frag:1",
            "out vec4 color",
        ),
    ] {
        assert_error(&first_error(outcome), position, words);
    }
}

#[test]
fn stages_agree_on_push_constants() {
    let block = |members| format!("layout(push_constant) uniform P {{ {members} }};");
    let outcome = |members| linked((&block("vec2 a;"), ""), (&block(members), ""));
    assert_eq!(outcome("vec2 a; float b;"), Ok(()));
    assert_eq!(outcome("layout(offset = 8) float b;"), Ok(()));
    assert_conflict(
        outcome("layout(offset = 8) vec2 a;"),
        "`vec2 a` at offset 8",
        "a.vert:1",
    );
    assert_conflict(
        outcome("layout(offset = 4) float b;"),
        "`float b` at offset 4",
        "a.vert:1",
    );
}

#[test]
fn a_mesh_supplies_a_position_and_a_normal() {
    let outcome = |inputs| check_vertex_inputs(&accepted("a.vert", &program(inputs, "")), false);
    assert_eq!(
        outcome("layout(location = 0) in vec4 p; layout(location = 1) in vec3 n;"),
        Ok(())
    );
    for input in [
        "layout(location = 2) in vec2 uv;",
        "layout(location = 0) in ivec3 p;",
        "layout(location = 0) in mat3 p;",
        "layout(location = 4) in vec4 placement;",
    ] {
        assert_error(
            &first_error(outcome(input)),
            "a.vert:1",
            "`vec3 normal` at 1",
        );
    }
}

#[test]
fn displacement_along_the_normal_is_seen_through_variables_and_calls() {
    let declarations = "layout(location = 0) in vec3 p; layout(location = 1) in vec3 n;
        layout(location = 2) in vec3 d; layout(location = 0) out vec3 lit; vec3 moved;
        vec3 turn(vec3 v) { return v.yzx; } vec3 pushed() { return p + n; }
        void push(inout vec3 v, vec3 by) { v += by; } void keep() { moved.y = n.x; }
        void emit(vec3 a, vec3 b) { lit = b; gl_Position = vec4(a, 1); }";
    for (body, displaces) in [
        ("emit(p, n);", false),
        ("emit(turn(p), turn(n));", false),
        ("vec3 q = p; push(q, p); emit(q, n);", false),
        ("emit(p + d + n, n);", false),
        (
            "struct S { vec3 a, b; }; S s = S(p, n); emit(s.a, s.b);",
            false,
        ),
        (
            "vec3 t = n; lit = t; t = p; gl_Position = vec4(t, 1);",
            false,
        ),
        (
            "struct S { vec3 a, b; }; S s = S(p, n); s.a += s.b; emit(s.a, p);",
            true,
        ),
        ("vec3 t = n; if (p.x > 0.0) t = p; emit(t, n);", true),
        ("emit(p + n, n);", true),
        ("emit(turn(pushed()), p);", true),
        ("vec3 q = p; push(q, n); emit(q, p);", true),
        ("keep(); emit(moved, p);", true),
    ] {
        let shader = accepted("a.vert", &program(declarations, body));
        assert_eq!(shader.interface.displaces_along_normal, displaces, "{body}");
    }
}

#[test]
fn a_position_is_invariant_whether_or_not_the_shader_says_so() {
    for declarations in [
        "",
        "invariant gl_Position;",
        "out gl_PerVertex { float gl_PointSize; vec4 gl_Position; };",
    ] {
        let body = "gl_Position = vec4(gl_VertexIndex);";
        let all = instructions(&accepted("a.vert", &program(declarations, body)));
        let target = |op, decoration: &[_]| {
            let mut found = all.iter().filter(|it| it.class.opcode == op);
            let found = found.find(|it| it.operands.ends_with(decoration));
            found.expect(declarations).operands[0].clone()
        };
        let definition = |id| all.iter().find(|it| it.result_id == Some(id)).unwrap();
        let variable = target(Op::Decorate, &[Decoration::Invariant.into()]).unwrap_id_ref();
        let pointer = definition(definition(variable).result_type.unwrap());
        let block = target(Op::MemberDecorate, &[BuiltIn::Position.into()]);
        assert_eq!(pointer.operands[1], block);
    }
}
