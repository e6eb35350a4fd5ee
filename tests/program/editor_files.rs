//! The schema and the task that `new` writes for an editor.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::*;

/// Debian's `python3-jsonschema` judges the manifest.
fn validate(sandbox: &Sandbox, manifests: &[String]) -> Outcome {
    let mut instances = String::new();
    for (index, text) in manifests.iter().enumerate() {
        let value: toml::Value = toml::from_str(text).unwrap();
        sandbox.write(
            &format!("{index}.json"),
            serde_json::to_vec(&value).unwrap(),
        );
        instances += &format!("-i {index}.json ");
    }
    let script = format!("/usr/bin/python3 -m jsonschema {instances} s/scene.schema.json");
    Outcome::of(&mut sandbox.shell(&script))
}

fn manifests_under(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        if path.is_dir() {
            found.extend(manifests_under(&path));
        } else if path.extension().is_some_and(|it| it == "toml") {
            found.push(path);
        }
    }
    found
}

#[test]
fn every_built_in_and_stored_manifest_fits_the_schema_and_mistakes_do_not() {
    let sandbox = Sandbox::new();
    sandbox.run("new s").succeeded();
    let folders =
        ["shaders", "tests/data/stored"].map(|it| Path::new(env!("CARGO_MANIFEST_DIR")).join(it));
    let paths = folders.iter().flat_map(|folder| manifests_under(folder));
    let manifests = Vec::from_iter(paths.map(|path| fs::read_to_string(path).unwrap()));
    assert!(manifests.len() >= 12);
    validate(&sandbox, &manifests).succeeded();

    let mistakes = [
        ("[image.a]\ncompoot = 'a.comp'", "compoot"),
        ("[[draw]]\nblend = 'mix'", "mix"),
        ("mesh.a.torus.inner = 'wide'", "wide"),
        ("[buffer.a]\ncount = 4", "'compute' is a required"),
        ("values.a.b = 1", "{'b': 1}"),
    ];
    let outcome = validate(&sandbox, &mistakes.map(|(text, _)| text.to_owned()));
    mistakes
        .iter()
        .fold(outcome, |outcome, (_, words)| outcome.failed(1, words));
    assert!(
        sandbox
            .text("s/scene.schema.json")
            .contains("The radius of the hole.")
    );
}

#[test]
fn the_task_checks_the_scene_and_its_pattern_finds_the_error() {
    let sandbox = Sandbox::new();
    sandbox.run("new s --from blank").succeeded();
    sandbox.write("s/paint.frag", "\nvoid main() { lost; }");
    let tasks: Value = serde_json::from_str(&sandbox.text("s/.vscode/tasks.json")).unwrap();
    let task = &tasks["tasks"][0];
    let arguments = task["args"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_str().unwrap());
    let line = format!(
        "{} {}",
        task["command"].as_str().unwrap(),
        Vec::from_iter(arguments).join(" ")
    );
    let mut search = sandbox.shell(&format!(
        "cd s; {line} 2>&1 | perl -ne 'print \"$1|$2|$3\" if /$ENV{{PATTERN}}/'"
    ));
    search.env(
        "PATTERN",
        task["problemMatcher"]["pattern"]["regexp"]
            .as_str()
            .unwrap(),
    );
    assert_eq!(
        Outcome::of(&mut search).succeeded().stdout,
        "paint.frag|2|error"
    );
}

#[test]
fn a_users_own_editor_files_stay() {
    let sandbox = Sandbox::new();
    let own = [
        "a/.vscode/tasks.json",
        "a/.taplo.toml",
        "b/.vscode/settings.json",
        "c/.vscode",
    ];
    own.iter().for_each(|file| sandbox.write(file, "mine"));
    for folder in ["a", "b", "c"] {
        sandbox
            .run(&format!("new {folder} --from blank"))
            .succeeded();
        assert!(sandbox.path(folder).join("scene.schema.json").is_file());
    }
    assert_eq!(own.map(|file| sandbox.text(file)), ["mine"; 4]);
    assert!(sandbox.text("b/.vscode/tasks.json").contains("vkmarble"));
}
