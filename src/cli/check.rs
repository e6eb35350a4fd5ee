//! `vkmarble check`.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;

use super::options::{SceneArgument, ValueOptions};
use crate::scene::{Loader, Parameter, Value};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArgument,
    #[command(flatten)]
    values: ValueOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let source = self.values.source(&self.scene.path)?;
        let scene = self.values.load(&mut Loader::new(), &source)?;
        let values = scene.values(&self.values.choices());
        let rows: Vec<[String; 4]> = scene
            .parameters
            .iter()
            .zip(values.iter())
            .map(|(parameter, value)| row(parameter, value))
            .collect();
        let [name_width, type_width, value_width] =
            [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));

        let mut out = io::stdout().lock();
        if source.fragment.is_some() {
            let plain = "a fragment shader, in the default scene";
            writeln!(out, "read as: {}", scene.dialect.unwrap_or(plain))?;
        }
        for [name, ty, value, about] in rows {
            writeln!(
                out,
                "{}",
                format!("{name:name_width$}  {ty:type_width$}  {value:value_width$}  {about}")
                    .trim_end()
            )?;
        }
        let lists: [(&str, Vec<&String>); 7] = [
            ("presets", scene.presets.keys().collect()),
            ("views", scene.views.keys().collect()),
            ("images", scene.images.keys().collect()),
            ("buffers", scene.buffers.keys().collect()),
            ("meshes", scene.meshes.keys().collect()),
            ("instances", scene.instances.keys().collect()),
            (
                "draws",
                scene
                    .draws
                    .iter()
                    .filter(|draw| !draw.meshes.is_empty())
                    .map(|draw| &draw.name)
                    .collect(),
            ),
        ];
        for (title, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
            let names: Vec<String> = names
                .iter()
                .map(|name| name.replace(char::is_control, " "))
                .collect();
            writeln!(out, "{title}: {}", names.join(", "))?;
        }
        say!("{source} has no errors");
        Ok(())
    }
}

fn row(parameter: &Parameter, value: &Value) -> [String; 4] {
    let hints = &parameter.hints;
    let mut about = hints.description.replace(char::is_control, " ");
    if let Some([low, high]) = hints.range {
        about += &format!(" [{low} to {high}]");
    }
    if hints.is_color {
        about += " [colour]";
    }
    if hints.is_picked {
        about += " [set by a click]";
    }
    if !hints.choices.is_empty() {
        about += &format!(" [{}]", hints.choices.join(", "));
    }
    let value = if parameter.is_clock() {
        "the clock".to_owned()
    } else {
        parameter.literal(value).0
    };
    [
        parameter.name.clone(),
        parameter.ty.to_string(),
        value,
        about.trim_start().to_owned(),
    ]
}
