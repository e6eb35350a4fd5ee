//! A driver's statistics of compiled shaders: registers, spills, instructions and occupancy.

use std::fmt::{self, Display, Formatter};

use indexmap::IndexSet;
use serde::Serialize;
use vkmarble_glsl::harmless;

/// Those of one draw or one compute pass.
#[derive(Clone, Debug, Serialize)]
pub struct PipelineStatistics {
    pub name: String,
    /// Their files.
    pub shaders: Vec<String>,
    pub executables: Vec<Executable>,
}

/// One program that a driver made. It may hold several stages, or be one of several for a stage.
#[derive(Clone, Debug, Serialize)]
pub struct Executable {
    pub name: String,
    /// Invocations that run in step.
    pub subgroup_size: u32,
    pub statistics: Vec<Statistic>,
}

/// Each driver has its own set.
#[derive(Clone, Debug, Serialize)]
pub struct Statistic {
    pub name: String,
    pub value: Figure,
    pub description: String,
}

/// A statistic's value.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum Figure {
    Flag(bool),
    Whole(i128),
    Real(f64),
}

/// It displays as a table for each pipeline, beside the one that has its place in the `other` scene.
pub struct RegisterTables<'a> {
    pub scene: &'a [PipelineStatistics],
    /// Empty without a comparison.
    pub other: &'a [PipelineStatistics],
}

impl Display for RegisterTables<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let are_alone = self.scene.len() == 1 && self.other.len() == 1;
        let mut others = Vec::from_iter(self.other);
        for pipeline in self.scene {
            let partner = (others.iter()).position(|it| are_alone || it.name == pipeline.name);
            table(f, Some(pipeline), partner.map(|index| others.remove(index)))?;
        }
        (others.into_iter()).try_for_each(|other| table(f, None, Some(other)))
    }
}

impl Display for Figure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Real(number) => write!(f, "{number:.2}"),
        }
    }
}

fn table(
    f: &mut Formatter<'_>,
    ours: Option<&PipelineStatistics>,
    other: Option<&PipelineStatistics>,
) -> fmt::Result {
    writeln!(f)?;
    let mut columns = Vec::new();
    for (prefix, pipeline) in [("", ours), ("other: ", other)] {
        let Some(pipeline) = pipeline else { continue };
        let title = format!("{} ({})", pipeline.name, pipeline.shaders.join(", "));
        writeln!(f, "{prefix}{}", harmless(&title))?;
        for (index, executable) in pipeline.executables.iter().enumerate() {
            columns.push((index, format!("{prefix}{}", executable.name), executable));
        }
    }
    // Each stage then stands beside the other scene's.
    columns.sort_by_key(|&(index, ..)| index);
    let statistics = columns.iter().flat_map(|(.., it)| &it.statistics);
    let mut names = IndexSet::<&str>::from_iter(statistics.map(|it| it.name.as_str()));
    names.retain(|name| !name.to_lowercase().contains("hash"));
    let width = names.iter().map(|name| name.len()).max().unwrap_or(0);

    write!(f, "  {:width$}", "")?;
    for (_, heading, _) in &columns {
        write!(f, "  {heading}")?;
    }
    for name in names {
        write!(f, "\n  {name:width$}")?;
        for (_, heading, executable) in &columns {
            let found = executable.statistics.iter().find(|it| it.name == name);
            let value = found.map_or("-".into(), |it| it.value.to_string());
            write!(f, "  {value:>0$}", heading.len())?;
        }
    }
    writeln!(f)
}
