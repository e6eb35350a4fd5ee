use vkmarble_glsl::{Member, Scalar, Shape, TexelFormat, Type};

use crate::support::*;

/// Each member as `type name @offset used line`.
fn summaries(members: &[Member]) -> Vec<String> {
    let summary =
        |Member {
             ty,
             name,
             offset,
             used,
             place,
             ..
         }: &Member| { format!("{ty} {name} @{offset} {used} {}", position(place)) };
    members.iter().map(summary).collect()
}

#[test]
fn push_constants_have_types_offsets_uses_and_places() {
    let block = "struct Other { bool a; };
        #if 0
        layout(push_constant) uniform Params { bool a; };
        #endif
        #define FLAG bool
        layout(push_constant) uniform Params {
            float a,
                b;
            FLAG on;
            highp vec3 tint;
            uint count; bvec2 mask;
            layout(offset = 112) ivec4 cell;
        } params;";
    let source = fragment(
        "#include \"p.glsl\"\nfloat never() { return params.a; }",
        "float a = params.b; if (params.on) color.r = params.tint.y;",
    );
    let shader = folder("a.frag", source)
        .with("p.glsl", block)
        .compile("a.frag")
        .unwrap();
    assert_eq!(
        summaries(&shader.interface.push_constants),
        [
            "float a @0 false p.glsl:7",
            "float b @4 true p.glsl:8",
            "bool on @8 true p.glsl:9",
            "vec3 tint @16 true p.glsl:10",
            "uint count @28 false p.glsl:11",
            "bvec2 mask @32 false p.glsl:11",
            "ivec4 cell @112 false p.glsl:12",
        ]
    );
}

#[test]
fn a_member_takes_its_trailing_comment_else_those_above() {
    let block = "// The block.
        layout(push_constant) uniform Params { float first;
            // Loses.
            float after; // Wins. @range(0, 1)
            float bare;
            // Detached.

            /// Two
            // lines.
            float above;
            /* A block
             * comment. */
            float starred;
            float left, right; /* Both. */
            float x, // X.
                y; // Y.
            float p; float q; // Q.
            float r; /* R. */ float s; /* S. */
        };";
    let shader = accepted("a.frag", &fragment(block, ""));
    let comments: Vec<_> = shader
        .interface
        .push_constants
        .iter()
        .map(|member| &member.comment)
        .collect();
    assert_eq!(
        comments,
        [
            "",
            "Wins. @range(0, 1)",
            "",
            "Two lines.",
            "A block comment.",
            "Both.",
            "Both.",
            "X.",
            "Y.",
            "",
            "Q.",
            "R.",
            "S."
        ]
    );
}

#[test]
fn the_frame_block_may_hold_matrices() {
    let block =
        "layout(binding = 0) uniform Frame {\nvec2 size;\nmat4 view;\nmat2x3 small; float time; };";
    let shader = accepted("a.vert", &program(block, "gl_Position = view[1];"));
    let frame = shader.interface.frame.as_ref().unwrap();
    assert_eq!((frame.name.as_str(), frame.place.line), ("Frame", 1));
    assert_eq!(
        summaries(&frame.members),
        [
            "vec2 size @0 false a.vert:2",
            "mat4 view @16 true a.vert:3",
            "mat2x3 small @80 false a.vert:4",
            "float time @112 false a.vert:4",
        ]
    );
    assert_eq!(
        frame.members[2].ty,
        Type {
            scalar: Scalar::Float,
            rows: 3,
            columns: 2
        }
    );
    assert_eq!(shader.interface.workgroup, None);
}

#[test]
fn images_have_bindings_shapes_and_uses() {
    let declarations = "vec4 look(sampler2D sky) { return texture(sky, vec2(0)); }
        layout(binding = 63) uniform samplerCube sky;
        layout(binding = 1) uniform sampler2D photo;
        layout(binding = 2) uniform sampler3D noise;
        layout(binding = 3, rg16f) writeonly uniform image3D field;";
    let shader = accepted(
        "a.comp",
        &program(declarations, "imageStore(field, ivec3(0), look(photo));"),
    );
    let samplers: Vec<_> = shader
        .interface
        .samplers
        .iter()
        .map(|s| (s.name.as_str(), s.binding, s.shape, s.used, s.place.line))
        .collect();
    assert_eq!(
        samplers,
        [
            ("photo", 1, Shape::D2, true, 3),
            ("noise", 2, Shape::D3, false, 4),
            ("sky", 63, Shape::Cube, false, 2)
        ]
    );
    let [field] = &shader.interface.storage_images[..] else {
        panic!("one image")
    };
    assert_eq!(
        (
            field.binding,
            field.shape,
            field.format,
            field.used,
            field.place.line
        ),
        (3, Shape::D3, TexelFormat::Rg16f, true, 5)
    );
}

#[test]
fn each_texel_format_keeps_its_name() {
    for name in "r8 rg8 rgba8 r16 rg16 rgba16 r16f rg16f rgba16f r32f rg32f rgba32f".split(' ') {
        let declaration = format!("layout(binding = 1, {name}) uniform imageCube image;");
        let shader = accepted(
            "a.comp",
            &program(&declaration, "imageLoad(image, ivec3(0));"),
        );
        assert_eq!(
            format!("{:?}", shader.interface.storage_images[0].format).to_lowercase(),
            name
        );
    }
}

#[test]
fn integer_images_take_atomics() {
    for (format, prefix, scalar) in [("r32ui", "u", Scalar::Uint), ("r32i", "i", Scalar::Int)] {
        let declarations = format!(
            "layout(binding = 1, {format}) uniform {prefix}image2D counts; shared int sum;
            layout(binding = 2) uniform {prefix}sampler3D ids;
            layout(binding = 3) uniform sampler2DShadow shadow;"
        );
        let body = "while (imageAtomicAdd(counts, ivec2(0), 1) < 9) atomicMax(sum, 2);";
        let interface = &accepted("a.comp", &program(&declarations, body)).interface;
        assert_eq!(interface.storage_images[0].format.scalar(), scalar);
        let samplers: Vec<_> = interface
            .samplers
            .iter()
            .map(|it| (it.scalar, it.is_shadow))
            .collect();
        assert_eq!(samplers, [(scalar, false), (Scalar::Float, true)]);
    }
}

#[test]
fn buffers_have_headers_strides_and_uses() {
    let declarations = "struct Spark { vec3 place; float age; vec2 spin; };
        layout(binding = 9) restrict buffer sparks { uint count; Spark all[]; } own;
        layout(binding = 2) readonly buffer weights { float weight[]; };
        layout(binding = 5, std140) coherent buffer spare { float unused[]; };";
    let shader = accepted(
        "a.comp",
        &program(declarations, "own.all[weight.length()].age = weight[1];"),
    );
    let buffers: Vec<_> = shader
        .interface
        .buffers
        .iter()
        .map(|it| {
            (
                &*it.name,
                it.binding,
                it.header_bytes,
                it.stride,
                it.used,
                it.writes,
                it.place.line,
            )
        })
        .collect();
    assert_eq!(
        buffers,
        [
            ("weights", 2, 0, 4, true, false, 3),
            ("spare", 5, 0, 16, false, false, 4),
            ("sparks", 9, 16, 32, true, true, 2)
        ]
    );
}

#[test]
fn varyings_leave_out_built_ins() {
    let declarations = "layout(location = 3) in vec2 uv;\nlayout(location = 1) flat in ivec3 cell;";
    let shader = accepted(
        "a.frag",
        &fragment(declarations, "color.xy = uv + gl_FragCoord.xy;"),
    );
    let inputs: Vec<_> = shader
        .interface
        .inputs
        .iter()
        .map(|v| {
            (
                v.name.as_str(),
                v.location,
                v.signature.as_str(),
                v.used,
                v.place.line,
            )
        })
        .collect();
    assert_eq!(
        inputs,
        [("cell", 1, "ivec3", false, 2), ("uv", 3, "vec2", true, 1)]
    );
}

#[test]
fn specialization_constants_keep_their_defaults() {
    let declarations = "layout(constant_id = 0) const int N = 4;
        const ivec2 PAIR = ivec2(N, N * 8).yx;
        layout(local_size_x = 8, local_size_x_id = 1, local_size_y = 2) in;
        shared vec3 tile[PAIR.x];
        shared float sum;";
    let workgroup = |body| {
        accepted("a.comp", &program(declarations, body))
            .interface
            .workgroup
            .clone()
            .unwrap()
    };
    let counting = workgroup("tile[0] = vec3(gl_NumWorkGroups);");
    assert_eq!(
        (counting.size, counting.shared_bytes, counting.place.line),
        ([8, 2, 1], 32 * 16 + 4, 3)
    );
    assert!(counting.counts_groups);
    assert!(!workgroup("tile[0] = vec3(gl_WorkGroupID);").counts_groups);
}
