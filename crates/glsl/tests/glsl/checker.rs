//! Valid GLSL that does not fit the host.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, GlslStd450Op, Op};

use crate::support::*;

/// `declaration` is refused even though nothing uses it.
#[track_caller]
fn assert_declaration_refused(declaration: &str, words: &str) {
    assert_refused(
        "a.frag",
        &fragment(&format!("\n{declaration} // here"), ""),
        words,
    );
}

#[test]
fn only_plain_samplers_are_bound() {
    for declaration in [
        "sampler1D s",
        "sampler2DArray s",
        "samplerCubeArray s",
        "samplerCubeShadow s",
        "sampler2DMS s",
        "sampler2DRect s",
        "samplerBuffer s",
        "texture2D s",
        "sampler s",
        "sampler2D s[2]",
        "layout(input_attachment_index = 0) subpassInput s",
    ] {
        assert_declaration_refused(
            &format!("layout(binding = 1) uniform {declaration};"),
            "`s` has a type that the host cannot bind",
        );
    }
}

#[test]
fn bindings_follow_the_hosts_plan() {
    let seventeen: String = (1..=17)
        .map(|n| format!("\nlayout(binding = {n}) uniform sampler2D s{n};"))
        .collect();
    let four: String = (1..=4)
        .map(|n| format!("\nlayout(binding = {n}) buffer B{n} {{ int x{n}[]; }};"))
        .collect();
    for (declaration, words) in [
        (
            "layout(set = 1, binding = 1) uniform sampler2D s;",
            "only set 0",
        ),
        ("layout(binding = 0) uniform sampler2D s;", "from 1 to 63"),
        ("layout(binding = 64) uniform sampler2D s;", "from 1 to 63"),
        (
            "layout(binding = 1) uniform sampler2D a;\nlayout(binding = 1) uniform sampler3D b;",
            "shares binding 1 with `a`",
        ),
        (&seventeen, "16 samplers"),
        (
            "layout(binding = 1) uniform Mine { float x; };",
            "push_constant",
        ),
        (
            "layout(binding = 0) uniform Many { float x; } many[2];",
            "does not fill",
        ),
        (
            "layout(binding = 0) uniform A { float a; };\nlayout(binding = 0) uniform B { float b; };",
            "second uniform block",
        ),
        (
            "layout(binding = 0) uniform Frame {\nfloat a[2]; };",
            "not in the host's block",
        ),
        (
            "layout(binding = 0, row_major) uniform Frame { mat4 m; };",
            "not in the host's block",
        ),
        (
            "layout(binding = 0) buffer Data { float x[]; };",
            "from 1 to 63",
        ),
        (
            "layout(binding = 1) buffer Data { float x[4]; };",
            "array with no length",
        ),
        (
            "layout(binding = 1) buffer Data { float x[]; } data[2];",
            "one block",
        ),
        (
            "layout(binding = 1) uniform sampler2D a;\nlayout(binding = 1) buffer Data { float x[]; };",
            "shares binding 1 with `a`",
        ),
        (&four, "3 buffers"),
    ] {
        assert_declaration_refused(declaration, words);
    }
}

#[test]
fn storage_images_need_a_known_format() {
    let five: String = (1..=5)
        .map(|n| format!("\nlayout(binding = {n}, r8) uniform image2D i{n};"))
        .collect();
    for (declaration, words) in [
        (
            "layout(binding = 1) writeonly uniform image2D i;",
            "r8, rg8",
        ),
        (
            "layout(binding = 1, rgba8_snorm) uniform image2D i;",
            "r8, rg8",
        ),
        (
            "layout(binding = 1, r8ui) uniform uimage2D i;",
            "r32ui, r32i",
        ),
        (
            "layout(binding = 1, r8) uniform image2DArray i;",
            "cannot bind",
        ),
        (&five, "4 storage images"),
    ] {
        assert_refused(
            "a.comp",
            &program(&format!("\n{declaration} // here"), ""),
            words,
        );
    }
    let stored = program("layout(binding = 1, r8) uniform image2D i; // here", "");
    assert_refused("a.vert", &stored, "a vertex shader may not");
    let atomic = program(
        "layout(binding = 1, r32f) uniform image2D i;",
        "imageAtomicExchange(i, ivec2(0), 1.0); // here",
    );
    assert_refused("a.comp", &atomic, "atomic");
}

#[test]
fn push_constants_are_plain_and_small() {
    for (members, words) in [
        (
            "vec4 a, b, c, d, e, f, g, h;\nfloat over;",
            "`over` ends at byte 132",
        ),
        ("vec4 big[100];", "`big` cannot be a push constant"),
        ("mat4 m;", "`m` cannot be a push constant"),
        ("double d;", "`d` cannot be a push constant"),
        ("layout(offset = 4) vec4 v;", "offset"),
        ("vec4 a;\nlayout(offset = 8) float b;", "overlaps `a`"),
    ] {
        let block = format!("layout(push_constant) uniform Params {{\n{members} // here\n}};");
        assert_refused("a.frag", &fragment(&block, ""), words);
    }
}

#[test]
fn only_a_compute_shader_writes_to_a_buffer() {
    let block = "layout(binding = 1) buffer Data { uint count; vec2 items[]; };";
    for write in [
        "count = 1u;",
        "items[3].y++;",
        "atomicAdd(count, 1u);",
        "modf(1.5, items[0].x);",
    ] {
        let body = format!("float read = items[count].x;\n{write} // here");
        assert_refused("a.frag", &fragment(block, &body), "only a compute shader");
        assert_refused("a.vert", &program(block, &body), "only a compute shader");
        assert!(accepted("a.comp", &program(block, &body)).interface.buffers[0].writes);
    }
    let reader = accepted(
        "a.vert",
        &program(
            block,
            "gl_Position.xy = items[gl_InstanceIndex + gl_VertexIndex];",
        ),
    );
    let read_only = Operand::Decoration(Decoration::NonWritable);
    let code = instructions(&reader);
    assert_eq!(
        code.iter()
            .filter(|it| it.operands.contains(&read_only))
            .count(),
        2
    );
}

#[test]
fn a_fragment_output_is_a_vector_at_one_of_four_locations() {
    for output in [
        "layout(location = 4) out vec4 glow;",
        "layout(location = 1) out vec4 glow[1];",
        "layout(location = 1, component = 1) out float glow;",
    ] {
        assert_declaration_refused(output, "`glow` has nowhere to go");
    }
    assert_declaration_refused(
        "layout(location = 0, index = 1) out vec4 second;",
        "dual-source",
    );
}

#[test]
fn varyings_stay_within_sixteen_locations() {
    assert_declaration_refused("layout(location = 16) in float a;", "reaches location 16");
    assert_declaration_refused("layout(location = 9) in mat4 a[2];", "reaches location 16");
    assert_declaration_refused(
        "in B { layout(location = 0) float a; layout(location = 20) float b; };",
        "reaches location 20",
    );
    assert_declaration_refused("layout(location = 0) flat in dvec2 a;", "32-bit");
    let last = accepted("a.frag", &fragment("layout(location = 12) in mat4 a;", ""));
    assert_eq!(last.interface.inputs[0].location, 12);
}

#[test]
fn optional_features_are_refused_where_they_are_used() {
    let declarations = "layout(location = 0) in vec2 uv;\nlayout(binding = 1) uniform sampler2D s;";
    for (statement, words) in [
        ("double d = uv.x;", "Float64"),
        ("color.r = float(uv.x * 2.0lf);", "Float64"),
        ("color.r = gl_SampleID;", "SampleRateShading"),
        ("color.r = gl_PrimitiveID;", "Geometry"),
        ("color.r = gl_ClipDistance[0];", "ClipDistance"),
        ("color.rg = gl_PointCoord;", "PointCoord"),
        (
            "color.rg = interpolateAtCentroid(uv);",
            "InterpolationFunction",
        ),
        (
            "color = textureGatherOffset(s, uv, ivec2(uv));",
            "ImageGatherExtended",
        ),
        (
            "color = textureGatherOffset(s, uv, ivec2(0, 8));",
            "-8 to 7",
        ),
        (
            "color = textureOffset(s, uv, ivec2(-9, 0));",
            "texel offset",
        ),
    ] {
        assert_refused(
            "a.frag",
            &fragment(declarations, &format!("{statement} // here")),
            words,
        );
    }
    assert_declaration_refused(
        "layout(pixel_center_integer) in vec4 gl_FragCoord;",
        "PixelCenterInteger",
    );
    for extension in [
        "GL_EXT_scalar_block_layout",
        "GL_EXT_spirv_intrinsics",
        "all",
    ] {
        assert_declaration_refused(&format!("#extension {extension} : warn"), "not available");
    }
    let subgroup = fragment(
        "#extension GL_KHR_shader_subgroup_basic : enable",
        "subgroupElect(); // here",
    );
    assert_refused("a.frag", &subgroup, "GroupNonUniform");
}

#[test]
fn what_every_device_has_is_accepted() {
    let declarations = "#extension GL_EXT_debug_printf : enable
        #extension GL_EXT_demote_to_helper_invocation : enable
        #extension GL_EXT_control_flow_attributes : enable
        layout(binding = 1) uniform sampler2D s;
        layout(depth_greater) out float gl_FragDepth;";
    let body = r#"debugPrintfEXT("x = \"%f\" // no comment", gl_FragCoord.x);
        color = textureOffset(s, vec2(textureSize(s, 0)), ivec2(-8, 7), 9.0) + dFdxFine(color);
        [[unroll]] for (int i = 0; i < 2; i++) if (gl_FrontFacing) discard; else demote;
        gl_FragDepth = 0.5;"#;
    let shader = accepted("a.frag", &fragment(declarations, body));
    let format = Operand::from(r#"x = "%f" // no comment"#);
    assert!(
        instructions(&shader)
            .iter()
            .any(|instruction| instruction.operands.contains(&format))
    );
}

#[test]
fn a_compute_shader_may_qualify_images_and_zero_shared_memory() {
    let declarations = "#extension GL_EXT_null_initializer : enable
        layout(binding = 1, r8) restrict readonly coherent uniform image2D source;
        shared vec4 tile[8] = {};";
    let shader = accepted(
        "a.comp",
        &program(declarations, "tile[0] += imageLoad(source, ivec2(0));"),
    );
    assert_eq!(
        shader.interface.workgroup.as_ref().unwrap().shared_bytes,
        128
    );
}

#[test]
fn a_variable_index_is_clamped_to_its_array() {
    let declarations = "struct S { float pad; vec3 rows[5]; };\nshared S tile[100];";
    let body = "uint i = gl_LocalInvocationIndex; tile[i].rows[int(i) - 9][i] = tile[3].pad;";
    let code = instructions(&accepted("a.comp", &program(declarations, body)));
    let definition = |id: &Operand| {
        code.iter()
            .find(|instruction| instruction.result_id == id.id_ref_any())
            .unwrap()
    };
    let chain = code
        .iter()
        .rfind(|instruction| instruction.class.opcode == Op::AccessChain)
        .unwrap();
    let bounds: Vec<_> = chain.operands[1..]
        .iter()
        .map(definition)
        .filter(|index| {
            index
                .operands
                .contains(&Operand::LiteralExtInstInteger(GlslStd450Op::UMin as u32))
        })
        .map(|clamp| definition(&clamp.operands[3]).operands[0].unwrap_literal_bit32())
        .collect();
    assert_eq!(bounds, [99, 4, 2]);
}

#[test]
fn a_loop_that_cannot_end_is_refused_and_one_that_may_is_not() {
    let declarations = "int j; vec2 v; void step() { j++; }";
    for endless in [
        "while (true) color.r++;",
        "for (;;) {}",
        "for (int i = 0; i < 9; j++) step();",
        "for (int i = 0; i < 9; j++) color.r++;",
        "do color.r++; while (v.x < gl_FragCoord.x);",
        "while (j < 9) { for (int i = 0; i < 3; i++) break; }",
    ] {
        let body = format!("color = vec4(0);\n{endless} // here\n");
        assert_refused("a.frag", &fragment(declarations, &body), "never ends");
    }
    for finite in [
        "for (int i = 0; i < 9; i++) color.r++;",
        "while (true) if (color.r++ > 9.0) break;",
        "for (;;) if (color.r++ > 9.0) return;",
        "while (j < 9) step();",
        "while (length(v) < 9.0) v.y += 1.0;",
        "float whole = 0.0; while (whole < 9.0) modf(color.r++, whole);",
        "do color.r++; while (false);",
    ] {
        accepted(
            "a.frag",
            &fragment(declarations, &format!("color = vec4(0); {finite}")),
        );
    }
}
