//! When shaderc runs, and when it does not.

use std::sync::Arc;

use rspirv::spirv::Op;
use vkmarble_glsl::{Compiler, Prebuilt, Stage};

use crate::support::*;

fn scene(at: &str, constant: &str) -> Folder {
    folder(
        &format!("{at}/a.frag"),
        fragment("#include \"b.glsl\"", "color.r = B * gain;"),
    )
    .with(
        &format!("{at}/b.glsl"),
        format!("layout(push_constant) uniform P {{ float gain; }}; {constant}"),
    )
}

#[test]
fn an_unchanged_shader_is_read_but_not_compiled_again() {
    let mut compiler = Compiler::new(&[]);
    compiler.warm_up();
    let files = scene("s", "const float B = 1.0;");
    let first = files.compile_with(&mut compiler, "s/a.frag").unwrap();
    let first_reads = files.take_reads();
    let second = files.compile_with(&mut compiler, "s/a.frag").unwrap();
    assert!(Arc::ptr_eq(&first, &second));
    assert_eq!(
        (files.take_reads(), compiler.compilations()),
        (first_reads, 1)
    );

    let edited = scene("s", "const float B = 2.0;")
        .compile_with(&mut compiler, "s/a.frag")
        .unwrap();
    assert_ne!(edited.spirv, first.spirv);
    assert_eq!(compiler.compilations(), 2);
}

#[test]
fn a_comment_edit_changes_the_hints_and_not_the_code() {
    let mut compiler = Compiler::new(&[]);
    let mut compile = |rest| {
        scene("s", rest)
            .compile_with(&mut compiler, "s/a.frag")
            .unwrap()
    };
    let before = compile("// Old.\nconst float B = 1.0;");
    let after = compile("// New.\nconst /*\n*/ float B = 1.0;");
    assert_eq!(before.spirv, after.spirv);
    assert_eq!(after.interface.push_constants[0].comment, "New.");
    let is_debug = |op| matches!(op, Op::Line | Op::String | Op::Source);
    assert!(
        !instructions(&after)
            .iter()
            .any(|instruction| is_debug(instruction.class.opcode))
    );
}

#[test]
fn old_results_are_forgotten() {
    let mut compiler = Compiler::new(&[]);
    let mut compile = |path: &str| {
        folder(path, program("", ""))
            .compile_with(&mut compiler, path)
            .unwrap()
    };
    let first = Arc::downgrade(&compile("first.comp"));
    assert_eq!(first.strong_count(), 1);
    for index in 0..200 {
        compile(&format!("{index}.comp"));
    }
    assert_eq!(first.strong_count(), 0);
}

/// Reads back the Rust expression that a build script would write.
fn evaluated(expression: &str) -> Prebuilt {
    let between = |start, end| {
        expression
            .split_once(start)
            .unwrap()
            .1
            .split_once(end)
            .unwrap()
            .0
    };
    let words: Vec<u32> = between("spirv: &[", "]")
        .split(", ")
        .map(|word| word.parse().unwrap())
        .collect();
    let glsl = between("glsl: \"", "\"").replace("\\n", "\n");
    Prebuilt {
        stage: Stage::Fragment,
        glsl: glsl.leak(),
        spirv: words.leak(),
        log: "",
    }
}

#[test]
fn a_prebuilt_shader_serves_in_any_folder_until_it_is_edited() {
    let constant = "const float B = 1.0;";
    let expression = Compiler::new(&[]).prebuild(
        "old/a.frag".as_ref(),
        Stage::Fragment,
        &scene("old", constant),
    );
    let mut compiler = Compiler::new(vec![evaluated(&expression.unwrap())].leak());

    let moved = scene("new", constant);
    let recalled = moved.compile_with(&mut compiler, "new/a.frag").unwrap();
    let compiled = moved.compile("new/a.frag").unwrap();
    assert_eq!(recalled.spirv, compiled.spirv);
    assert_eq!(recalled.interface, compiled.interface);
    assert_eq!(compiler.compilations(), 0);
    scene("new", "const float B = 2.0;")
        .compile_with(&mut compiler, "new/a.frag")
        .unwrap();
    assert_eq!(compiler.compilations(), 1);
}
