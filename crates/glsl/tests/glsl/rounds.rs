//! Which shaders get the check for a loop that the driver broke off.

use vkmarble_glsl::{Executable, Workarounds};

use crate::support::*;

fn is_checked(functions: &str, body: &str) -> bool {
    let workarounds = Workarounds {
        reports_cut_loops: true,
        ..Workarounds::default()
    };
    let shader = accepted("a.frag", &fragment(functions, body));
    let executable = Executable::new(&shader, workarounds).unwrap();
    executable.status.is_some()
}

#[test]
fn only_loops_that_count_a_short_way_go_unchecked() {
    let functions = "
        void hundred(inout vec4 c) { for (int i = 0; i < 100; i++) c = sin(c); }
        void back(inout int i) { i--; }
        int global;";
    for body in [
        "",
        "for (int i = 1; i <= 4; i++) color += float(i);",
        "for (uint i = 0u; i < 64u; i += 2u) { if (color.r > 3.0) break; color++; }",
        "for (float t = -1.0; t < 1.0; t += 0.01) { if (t < color.g) continue; color++; }",
        "for (int y = -2; y < 3; ++y) for (int x = -2; x < 3; ++x) hundred(color);",
    ] {
        assert!(!is_checked(functions, body), "{body}");
    }
    for body in [
        "for (int i = 0; i < 70000; i++) color++;",
        "for (int y = 0; y < 300; y++) for (int x = 0; x < 300; x++) color++;",
        "for (int i = 0; i < 700; i++) hundred(color);",
        "for (int i = 0; i < int(gl_FragCoord.x); i++) color++;",
        "for (int i = int(color.r); i < 4; i++) color++;",
        "for (int i = 0; i < 4; i += -1) color++;",
        "for (int i = 0; i < 4; i--) color++;",
        "for (int i = 0; i < 4; i++) if (color.r > 0.0) i = 0;",
        "for (int i = 0; i < 4; i++) back(i);",
        "int j = 0; for (int i = 0; i < 4; i = j + 1) color++;",
        "int i = 0; while (i < 4) { if (color.r > 0.0) continue; i++; }",
        "for (global = 0; global < 4; global++) color++;",
        "for (uint i = 0u; i <= 0xffffffffu; i++) color++;",
        "for (int i = 0; i <= 2147483647; i += 1000000000) color++;",
        "for (float t = 1e5; t < 100001.0; t += 0.001) color++;",
        "for (float t = 0.0; t < 1e-37; t += 1e-40) color++;",
        "do color++; while (color.r < 9.0);",
    ] {
        assert!(is_checked(functions, body), "{body}");
    }
}
