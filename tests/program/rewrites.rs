//! Shaders that a driver would get wrong, or never finish compiling, if it got them as they are.

use crate::support::*;

const PARAMETERS: &str = "layout(push_constant) uniform P { float zero; int rounds; };";

/// Runs `body` once in a compute shader, and gives the numbers that it passes to `put`.
#[track_caller]
fn results(declarations: &str, body: &str) -> Vec<f32> {
    const MOST: usize = 255;
    let shader = format!(
        "layout(binding = 1, r32f) uniform writeonly image3D baked;
        {PARAMETERS} {declarations}
        int count = 0;
        void put(float x) {{
            imageStore(baked, ivec3(++count, 0, 0), vec4(x));
            imageStore(baked, ivec3(0), vec4(count));
        }}
        void main() {{ if (gl_GlobalInvocationID.x == 0) {{ {body} }} }}"
    );
    let sandbox = baking(&shader, &[MOST + 1, 1, 1]);
    sandbox.validate("export s baked -o baked.ktx2");
    let bytes = sandbox.read("baked.ktx2");
    let texels: Vec<f32> = bytemuck::pod_collect_to_vec(&bytes[bytes.len() - 4 * (MOST + 1)..]);
    texels[1..=texels[0] as usize].to_vec()
}

fn baking(shader: &str, size: &[usize]) -> Sandbox {
    let sandbox = Sandbox::painting(&flat(RED));
    sandbox.write("s/bake.comp", shader);
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}[image.baked]\nsize = {size:?}\ncompute = 'bake.comp'"),
    );
    sandbox
}

#[test]
fn a_local_starts_at_zero_each_time_that_its_declaration_is_reached() {
    let declarations = "struct S { mat2 m; float big[100]; bool on; };
        float bump() { float x; float big[200]; x += 1.0; big[int(zero) + 150] += 2.0; return x + big[150]; }";
    let body = "float outer;
        for (int i = 0; i < 3; i++) {
            float a, b = a + 1.0, c[2];
            mediump vec2[2] v;
            S s;
            struct { int n; } nameless;
            a += 5.0; c[i & 1] += 1.0; v[1].y += 1.0; outer += 1.0;
            s.big[int(zero)] += 1.0; s.m[1][1] += 1.0; nameless.n++;
            put(a + b + c[0] + c[1] + v[1].y + s.big[0] + s.m[1][1] + float(s.on) + nameless.n);
            s.on = true;
            float inner;
            for (float j, sum; j++ < 2.0;) inner = ++sum;
            float sometimes;
            if (i == 0) sometimes = 7.0;
            put(inner + sometimes);
            put(bump());
        }
        put(outer);";
    assert_eq!(
        results(declarations, body),
        [11.0, 9.0, 3.0, 11.0, 2.0, 3.0, 11.0, 2.0, 3.0, 3.0]
    );
}

#[test]
fn globals_out_parameters_shared_variables_and_missing_returns_are_zero() {
    let declarations = "float total, many[300]; shared float tile[40];
        void add(out vec2 v) { v.x += 1.0; }
        void maybe(out float x, bool does) { if (does) x = 9.0; }
        float falls(float x) { if (x > 1.0) return x; }
        float next() { return ++total; }";
    let body = "for (int i = 0; i < 2; i++) {
            vec2 v = vec2(5); add(v); put(v.x + v.y);
            float x = 5.0; maybe(x, i == 0); put(x);
            put(falls(zero + 3.0 - 3.0 * i));
            put(next() + ++many[rounds + 299] + ++tile[rounds + 39]);
        }";
    assert_eq!(
        results(declarations, body),
        [1.0, 9.0, 3.0, 3.0, 1.0, 0.0, 0.0, 6.0]
    );
}

#[test]
fn outputs_that_are_partly_written_start_at_zero() {
    let sandbox = Sandbox::painting(
        "layout(location = 0) in vec2 given; layout(location = 0) out vec4 color;
        void main() { color.g += given.x + given.y + 1.0; if (gl_FragCoord.x > 2.0) color.b = 1.0; color.a = 1.0; }",
    );
    sandbox.write(
        "s/paint.vert",
        "layout(location = 0) in vec3 p; layout(location = 0) out vec2 given;
        void main() { gl_Position.xyw += vec3(p.xy, 1); if (p.x > 9.0) given.x = -1.0; }",
    );
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}vertex = 'paint.vert'\ncull = 'none'"),
    );
    let picture = sandbox.render("s --size 4x4");
    picture.assert_at([0, 0], [0, 255, 0]);
    picture.assert_at([3, 3], [0, 255, 255]);
}

#[test]
fn a_zero_that_the_driver_can_see_gives_what_one_at_run_time_gives() {
    let expressions = [
        "x / Z",
        "-x / Z",
        "x / -Z",
        "1.0 / Z + x",
        "(x - x) / Z",
        "x / (x * Z)",
        "(vec3(x) / vec3(1, Z, 2)).y",
        "(vec3(x) / vec3(1, Z, 2)).z",
        "(vec2(x) / Z).y",
        "(mat2(x) / Z)[0][0]",
        "quotient(x, Z)",
        "clamp(x / Z, 0.0, 1.0)",
        "mod(x, Z)",
        "mod(vec2(x), Z).y",
        "smoothstep(Z, Z, x)",
        "smoothstep(-Z, Z, x)",
        "smoothstep(Z, Z, -x)",
        "smoothstep(x - Z, x + Z, 2.0 * x)",
        "smoothstep(vec2(1), vec2(2, 1.0 + Z), vec2(x)).y",
        "int(x) / int(Z)",
        "int(x) % int(Z)",
        "uint(x) / uint(Z)",
        "uint(x) % uint(Z)",
        "(ivec2(x) / ivec2(1, Z)).y",
        "x * inversesqrt(Z)",
        "x * log(Z)",
        "pow(Z, x)",
        "pow(Z, -x)",
        "pow(x, Z)",
        "atan(x, Z)",
        "atan(Z, x)",
        "atan(Z, -x)",
        "x + normalize(vec2(Z)).x",
        "abs(inverse(mat2(x, Z, x, Z))[1][0])",
    ];
    let run = |zero: &str| {
        let puts: String = expressions
            .iter()
            .map(|it| format!("put(float({it}));"))
            .collect();
        let declarations = "float quotient(float a, float b) { return a / b; }";
        results(
            declarations,
            &format!("float x = zero + 3.0, Z = {zero}; {puts}"),
        )
    };
    let (known, unknown) = (run("0.0"), run("float(rounds)"));
    assert_eq!(known[..2], [f32::INFINITY, f32::NEG_INFINITY]);
    let differing: Vec<_> = (0..expressions.len())
        .filter(|&i| known[i] != unknown[i] && !(known[i].is_nan() && unknown[i].is_nan()))
        .map(|i| (expressions[i], known[i], unknown[i]))
        .collect();
    assert_eq!(differing, []);
}

#[test]
fn a_disc_with_no_softness_is_drawn() {
    for edge in [
        "clamp(inside / soft, 0.0, 1.0)",
        "smoothstep(-soft, soft, inside)",
    ] {
        let function = format!("float edge(float inside, float soft) {{ return {edge}; }}");
        let color =
            "vec3(0, 0, 255) + vec3(255, 255, 0) * edge(5.3 - length(gl_FragCoord.xy - 8.0), 0.0)";
        let picture = Sandbox::painting(&paint(&function, color)).render("s --size 16x16");
        picture.assert_at([8, 8], [255; 3]);
        picture.assert_at([0, 0], [0, 0, 255]);
    }
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

#[test]
fn large_tables_of_every_kind_keep_their_values() {
    let mut random = fastrand::Rng::with_seed(7);
    let numbers: Vec<i32> = (0..2048).map(|_| random.i32(-999..999)).collect();
    let ints = |from: usize, count| list(count, |i| numbers[from + i].to_string());
    let declarations = format!(
        "const int INTS[512] = int[]({});
        vec3 vectors[100] = vec3[]({});
        const mat2 MATRICES[40] = mat2[]({});
        struct S {{ bool on; vec2 v[2]; uint n; }};
        const S STRUCTS[40] = S[]({});
        const int GRID[2][70] = int[][](int[]({}), int[]({}));
        int changed[70] = int[]({4}), late[70];
        int copied(int t[512], int i) {{ return t[i]; }}
        int constant(const int t[512], int i) {{ return t[i]; }}
        int either(int t[70], int i) {{ return t[i]; }}
        void change(inout int t[70], int i) {{ t[i] = 5; }}",
        ints(0, 512),
        list(100, |i| format!("vec3({})", ints(3 * i, 3))),
        list(40, |i| format!("mat2({})", ints(4 * i, 4))),
        list(40, |i| format!(
            "S({}, vec2[](vec2(0), vec2({})), {i}u)",
            i % 2 == 1,
            ints(2 * i, 2)
        )),
        ints(0, 70),
        ints(70, 70),
    );
    let body = format!(
        "int i = rounds + 21; mediump float local[90] = float[]({});
        put(INTS[i]); put(INTS[i + 9999]); put(vectors[i].z); put(vectors[3][i - 20]);
        put((MATRICES[i] * vec2(0, 1)).x);
        S s = STRUCTS[i]; put(float(s.on)); put(s.v[1].y); put(STRUCTS[i + 1].n); put(float(STRUCTS[i + 1].on));
        put(GRID[i - 20][i]); put(local[i]); put(copied(INTS, i + 1)); put(constant(INTS, i + 2));
        put(either(GRID[0], i)); put(either(GRID[1], i));
        change(changed, i); put(changed[i]); put(changed[i + 1]);
        put(late[i]); late = GRID[1]; put(late[i]);",
        ints(1000, 90)
    );
    let n = &numbers;
    let expected = [
        n[21], n[511], n[65], n[10], n[86], 1, n[43], 22, 0, n[91], n[1021], n[22], n[23], n[21],
        n[91], 5, n[22], 0, n[91],
    ];
    assert_eq!(
        results(&declarations, &body),
        expected.map(|number| number as f32)
    );
}

#[test]
fn both_stages_may_look_up_large_tables_very_often() {
    let table = |step: usize| {
        format!(
            "const int T[2048] = int[]({});",
            list(2048, |i| ((i + step) % 2048).to_string())
        )
    };
    let chain = |start: &str| (0..40).fold(start.to_owned(), |inner, _| format!("T[{inner}]"));
    let sandbox = Sandbox::painting(&paint(
        &format!("{} layout(location = 0) flat in int given;", table(1)),
        &format!("vec3(given, {}, 0)", chain("int(gl_FragCoord.x)")),
    ));
    let vertex = format!(
        "{} layout(location = 0) in vec3 p; layout(location = 0) flat out int given;
        void main() {{ gl_Position = vec4(p.xy, 0, 1); given = {}; }}",
        table(2),
        chain("gl_InstanceIndex")
    );
    sandbox.write("s/paint.vert", vertex);
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}vertex = 'paint.vert'\ncull = 'none'"),
    );
    sandbox
        .render("s --size 8x1")
        .assert_at([7, 0], [80, 47, 0]);
}

/// Gives 200 after `rounds` squared rounds, and 0 if it was cut short.
const COUNT: &str = "float count() {
    int n = 0;
    for (int i = 0; i < rounds; i++) for (int j = 0; j < rounds; j++) n += 1 + int(zero);
    return n == rounds * rounds ? 200.0 : 0.0;
}";

fn cuts_loops(sandbox: &Sandbox) -> bool {
    let devices = sandbox.run("devices").succeeded().stdout;
    (22..26).any(|major| devices.contains(&format!("llvmpipe Mesa {major}.")))
}

#[test]
fn long_loops_give_the_right_result_or_an_error_that_names_the_shader() {
    let count = format!("{PARAMETERS} {COUNT}");
    let bake = format!(
        "{count} layout(binding = 1, r32f) uniform writeonly image2D baked;
        void main() {{ imageStore(baked, ivec2(0), vec4(count())); }}"
    );
    let vertex = format!(
        "{count} layout(location = 0) in vec3 p;
        void main() {{ gl_Position = vec4(p.xy, 0, count() / 200.0); }}"
    );
    let discarding =
        format!("{count} float kept() {{ if (count() == 0.0) discard; return 200.0; }}");
    let sampling = paint(
        "layout(binding = 1) uniform sampler2D baked;",
        "vec3(texture(baked, vec2(0)).r, 0, 0)",
    );
    for (culprit, fragment, draw) in [
        ("paint.frag", paint(&count, "vec3(count(), 0, 0)"), ""),
        ("paint.frag", paint(&discarding, "vec3(kept(), 0, 0)"), ""),
        (
            "paint.vert",
            flat(RED),
            "vertex = 'paint.vert'\ncull = 'none'",
        ),
        (
            "bake.comp",
            sampling,
            "[image.baked]\nsize = 1\ncompute = 'bake.comp'",
        ),
    ] {
        let sandbox = Sandbox::painting(&fragment);
        sandbox.write("s/bake.comp", &bake);
        sandbox.write("s/paint.vert", &vertex);
        sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}{draw}"));
        sandbox
            .render("s --size 2x2 --set rounds=250")
            .assert_at([0, 0], RED);
        if cuts_loops(&sandbox) {
            sandbox
                .run("render s --size 2x2 --set rounds=320 -o a.png")
                .failed(1, &format!("the driver broke off a loop in s/{culprit}"));
            assert!(!sandbox.path("a.png").exists());
        } else {
            sandbox
                .render("s --size 2x2 --set rounds=320")
                .assert_at([0, 0], RED);
        }
    }
}

#[test]
fn the_window_never_shows_the_work_of_a_broken_loop() {
    let sandbox = Sandbox::painting(&flat(RED));
    let mut window = Window::open(&sandbox, "s --size 64x64 --no-overlay");
    window.turns(RED);
    window.settled();
    let count = format!("{PARAMETERS} {}", COUNT.replace("rounds", "(rounds + 320)"));
    sandbox.write("s/paint.frag", paint(&count, "vec3(0, 0, count())"));
    if cuts_loops(&sandbox) {
        window.program.hear("broke off a loop");
        window.settled().assert_at([0, 0], RED);
    } else {
        window.turns(BLUE);
    }
    sandbox.write("s/paint.frag", flat(GREEN));
    window.turns(GREEN);
    window.quit();
}

const SLOW_COMPILES: [&str; 2] = ["endless-pipelines", "endless-first-uses"];

#[test]
fn a_compile_that_never_ends_fails_a_command_and_is_not_blamed_on_a_loop() {
    let bake = "layout(binding = 1, r32f) uniform writeonly image2D baked;
        void main() { imageStore(baked, ivec2(0), vec4(1)); }";
    for trouble in SLOW_COMPILES {
        for (command, culprit) in [
            ("render s -o a.png", "paint.frag"),
            ("export s baked -o a.png", "bake.comp"),
        ] {
            let sandbox = baking(bake, &[1, 1]);
            sandbox.write(trouble, "");
            let outcome = Outcome::of(&mut troubled(&sandbox, &format!("{command} --timeout 0.5")))
                .failed(1, "the driver cannot compile")
                .said(&format!("{culprit} within 6.0s"));
            assert!(!outcome.stderr.contains("loop"), "{}", outcome.stderr);
            assert!(!sandbox.path("a.png").exists());
        }
    }
}

#[test]
fn the_window_outlasts_a_compile_that_never_ends() {
    for trouble in SLOW_COMPILES {
        let sandbox = Sandbox::painting(&flat(RED));
        let mut window = Desktop::new().open(&mut troubled(
            &sandbox,
            "s --size 64x64 --no-overlay --timeout 1",
        ));
        window.turns(RED);
        window.settled();
        sandbox.write(trouble, "");
        sandbox.write("s/paint.frag", flat(BLUE));
        window.program.hear("the driver cannot compile");
        window.settled().assert_at([0, 0], RED);
        sandbox.write("s/paint.frag", flat(GREEN));
        window.turns(GREEN);
        window.press("Escape");
        window.program.finish().succeeded();
    }
}
