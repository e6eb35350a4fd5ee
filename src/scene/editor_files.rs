//! The files that let an editor check a scene's folder.

use schemars::generate::SchemaSettings;

use super::manifest::Manifest;

/// Where a TOML language server finds the schema.
const TAPLO: &str = r#"[[rule]]
include = ["**/scene.toml"]
schema.path = "scene.schema.json"
"#;

const VS_CODE_TASKS: &str = r#"{
  "version": "2.0.0",
  "tasks": [
    {
      "label": "vkmarble: check",
      "type": "process",
      "command": "vkmarble",
      "args": ["check", "scene.toml"],
      "options": { "cwd": "${workspaceFolder}" },
      "group": { "kind": "build", "isDefault": true },
      "problemMatcher": {
        "owner": "vkmarble",
        "fileLocation": ["autoDetect", "${workspaceFolder}"],
        "pattern": {
          "regexp": "^(\\S.*?):(\\d+): (error|warning): (.*)$",
          "file": 1,
          "line": 2,
          "severity": 3,
          "message": 4
        }
      }
    }
  ]
}
"#;

/// Each path from the folder, with its text.
pub fn all() -> [(&'static str, String); 3] {
    // Editors' TOML support stops at this draft.
    let generator = SchemaSettings::draft07().into_generator();
    let schema = generator.into_root_schema_for::<Manifest>();
    [
        ("scene.schema.json", format!("{:#}\n", schema.as_value())),
        (".taplo.toml", TAPLO.into()),
        (".vscode/tasks.json", VS_CODE_TASKS.into()),
    ]
}
