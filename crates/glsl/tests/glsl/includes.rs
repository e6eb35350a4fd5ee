use std::path::PathBuf;

use crate::support::*;

#[test]
fn quotes_are_relative_to_the_including_file_and_each_file_comes_once() {
    let header = "#extension GL_GOOGLE_include_directive : require\n#include \"sub/b.glsl\"\n\
        #include \"c é.glsl\"\n#include <vkmarble/d.glsl>\n# include <vkmarble/d.glsl> // again";
    let files = folder("s/a.frag", fragment(header, "color.r = b() + c() + d();"))
        .with(
            "s/sub/b.glsl",
            "#pragma once\n#include \"../c é.glsl\"\nfloat b() { return c(); }",
        )
        .with("s/c é.glsl", "float c() { return 1.0; }")
        .with("lib/d.glsl", "float d() { return 2.0; }");
    assert_eq!(files.compile("s/a.frag").unwrap().warnings, []);
    let expected = [
        "s/a.frag",
        "s/sub/b.glsl",
        "s/sub/../c é.glsl",
        "lib/d.glsl",
    ];
    assert_eq!(files.take_reads(), expected.map(PathBuf::from));
}

#[test]
fn errors_in_and_after_an_include_have_their_own_lines() {
    let files = folder("a.frag", fragment("#include \"b.glsl\"", "oops;"))
        .with("b.glsl", "\n\n\n\n\n\n\nfloat b = bad;\n");
    let errors = files.compile("a.frag").unwrap_err().0;
    assert_error(&errors[0], "b.glsl:8", "'bad'");
    assert_error(&errors[1], "a.frag:5", "'oops'");
}

#[test]
fn a_cycle_shows_its_chain() {
    let files = folder("a.frag", "#include \"b.glsl\"")
        .with("b.glsl", "\n#include \"c.glsl\"")
        .with("c.glsl", "\n\n#include \"b.glsl\"");
    let error = first_error(files.compile("a.frag"));
    assert_error(&error, "c.glsl:3", "b.glsl -> c.glsl -> b.glsl");
    assert_eq!(position(&error.notes[0].0), "b.glsl:2");
    assert_refused("a.frag", "#include \"a.frag\" // here", "a.frag -> a.frag");
}

#[test]
fn a_missing_include_is_asked_for_so_that_it_can_be_watched() {
    let files = folder("a.frag", fragment("\n#include \"later.glsl\"", ""));
    assert_error(
        &first_error(files.compile("a.frag")),
        "a.frag:2",
        "cannot include later.glsl",
    );
    assert_eq!(
        files.take_reads(),
        ["a.frag", "later.glsl"].map(PathBuf::from)
    );
    assert_refused(
        "a.frag",
        "#include <stdio.h> // here",
        "<vkmarble/file.glsl>",
    );
}

#[test]
fn a_skipped_include_is_not_read() {
    let files = folder(
        "a.frag",
        fragment("#if 0\n#include \"x\"\n#endif\n/*\n#include \"y\"\n*/", ""),
    );
    assert!(files.compile("a.frag").is_ok());
    assert_eq!(files.take_reads(), [PathBuf::from("a.frag")]);
}
