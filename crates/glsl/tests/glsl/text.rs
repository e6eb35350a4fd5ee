//! Encodings, line ends and characters.

use vkmarble_glsl::{Stage, decode};

use crate::support::*;

const CLEAN: &str = "// Café\n#version 450\nlayout(location = 0) out vec4 color;\nvoid main() {\n    color = vec4(1);\n}\n";

fn variants(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('é', "\0").into(),
        text.trim_end().into(),
        text.chars().map(|latin1| latin1 as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

#[test]
fn every_encoding_gives_the_clean_files_code() {
    let clean = accepted("a.frag", CLEAN);
    for bytes in variants(CLEAN) {
        assert_eq!(
            folder("a.frag", bytes).compile("a.frag").unwrap().spirv,
            clean.spirv
        );
    }
}

#[test]
fn every_encoding_gives_the_true_path_and_line() {
    let path = "мои шейдеры/大理石: 1.FRAG";
    for bytes in variants(&CLEAN.replace("vec4(1)", "missing")) {
        let error = first_error(folder(path, bytes).compile(path));
        assert_error(&error, &format!("{path}:5"), "undeclared identifier");
        assert_eq!(error.place.unwrap().source, "    color = missing;");
    }
}

#[test]
fn decoding_honours_a_bom_and_guesses_nothing() {
    for bytes in [
        &b"\xef\xbb\xbf\xc3\xa9"[..],
        b"\xc3\xa9",
        b"\xff\xfe\xe9\0",
        b"\xfe\xff\0\xe9",
    ] {
        assert_eq!(decode(bytes), "é");
    }
    assert_eq!(decode(b"\xc3\xa9\xe9"), "é\u{fffd}");
    let error = first_error(folder("a.frag", b"// \xe9\nfloat \xe9;").compile("a.frag"));
    assert_error(&error, "a.frag:2", "not UTF-8");
}

#[test]
fn a_stray_character_is_named() {
    for (character, name) in [
        ('\u{a0}', "no-break space (U+00A0)"),
        ('\u{200b}', "zero-width"),
        ('−', "dash `−` (U+2212)"),
        ('π', "`π`"),
        ('\0', "NUL"),
        ('"', "`\"`"),
    ] {
        assert_refused(
            "a.frag",
            &fragment("", &format!("float{character}x; // here")),
            name,
        );
        assert_refused(
            "a.frag",
            &fragment(&format!("#define A{character}1 // here"), ""),
            name,
        );
    }
}

#[test]
fn an_empty_or_missing_file_is_an_error() {
    for source in ["", " \n\t\n", "\u{feff}", "#version 450\n// soon\n"] {
        assert_error(&first_error(compile("a.frag", source)), "a.frag:1", "empty");
    }
    let missing = first_error(Folder::default().compile("a.frag"));
    assert!(missing.place.is_none() && missing.message.starts_with("cannot read a.frag"));
}

#[test]
fn the_extension_names_the_stage() {
    let stages =
        ["a.vert", "A.FRAG", "a.b.Comp", "a.glsl", "frag"].map(|name| Stage::of(name.as_ref()));
    assert_eq!(
        stages,
        [
            Some(Stage::Vertex),
            Some(Stage::Fragment),
            Some(Stage::Compute),
            None,
            None
        ]
    );
}
