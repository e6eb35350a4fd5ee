//! The `@hints` in a parameter's comment.

use anyhow::{Context, Result, bail, ensure};
use vkmarble_glsl::{Scalar, Type};

use super::names::is_typo_of;
use super::{Literal, unknown};

const NAMES: [&str; 7] = [
    "range", "default", "color", "colour", "choices", "pick", "group",
];

/// What a comment says about its parameter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// The comment without its hints.
    pub description: String,
    /// The ends of the slider. A value may lie outside them.
    pub range: Option<[f64; 2]>,
    pub default: Option<Literal>,
    pub is_color: bool,
    /// A click on the surface sets it.
    pub is_picked: bool,
    /// Names for 0, 1, 2 and so on.
    pub choices: Vec<String>,
    /// The heading that it is folded under.
    pub group: Option<String>,
}

impl Hints {
    pub fn parse(comment: &str, ty: Type) -> Result<Self> {
        let mut hints = Self::default();
        let mut prose = String::new();
        let mut rest = comment;
        while let Some((before, after)) = rest.split_once('@') {
            prose += before;
            let (word, tail) = after.split_at(
                after
                    .find(|c: char| !c.is_alphanumeric())
                    .unwrap_or(after.len()),
            );
            let is_in_a_word = before.ends_with(char::is_alphanumeric);
            rest = tail;
            match word.to_lowercase().as_str() {
                _ if is_in_a_word => prose.extend(["@", word]),
                "color" | "colour" => hints.is_color = true,
                "pick" => hints.is_picked = true,
                "range" => hints.range = Some(range(arguments(word, &mut rest)?)?),
                "default" => hints.default = Some(Literal(arguments(word, &mut rest)?.to_owned())),
                "group" => hints.group = Some(arguments(word, &mut rest)?.trim().to_owned()),
                "choices" => {
                    hints.choices = arguments(word, &mut rest)?
                        .split(',')
                        .map(|name| name.trim().to_owned())
                        .collect()
                }
                _ if NAMES.iter().any(|name| is_typo_of(word, name)) => {
                    bail!(unknown("hint", word, NAMES))
                }
                _ => prose.extend(["@", word]),
            }
        }
        hints.description = (prose + rest)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");

        ensure!(
            !hints.is_color || (ty.scalar == Scalar::Float && ty.rows >= 3),
            "@color needs a vec3 or a vec4, not {ty}"
        );
        ensure!(
            !hints.is_picked || (ty.scalar == Scalar::Float && matches!(ty.rows, 2 | 3)),
            "@pick needs a vec3, or a vec2 for latitude and longitude, not {ty}"
        );
        let is_whole = matches!(ty.scalar, Scalar::Int | Scalar::Uint) && ty.rows == 1;
        ensure!(
            hints.choices.is_empty() || is_whole,
            "@choices needs an int or a uint, not {ty}"
        );
        ensure!(
            hints.choices.iter().all(|name| !name.is_empty()),
            "@choices has an empty name"
        );
        ensure!(hints.group.as_deref() != Some(""), "@group needs a name");
        Ok(hints)
    }

    /// Takes from `other` whatever these do not say. `false` if the two disagree on a meaning.
    pub fn merge(&mut self, other: Self) -> bool {
        let agree =
            self.choices.is_empty() || other.choices.is_empty() || self.choices == other.choices;
        if self.description.is_empty() {
            self.description = other.description;
        }
        if self.choices.is_empty() {
            self.choices = other.choices;
        }
        self.range = self.range.or(other.range);
        self.default = self.default.take().or(other.default);
        self.group = self.group.take().or(other.group);
        self.is_color |= other.is_color;
        self.is_picked |= other.is_picked;
        agree
    }
}

/// Takes `(…)` off the start of `rest`.
fn arguments<'a>(hint: &str, rest: &mut &'a str) -> Result<&'a str> {
    let inside = rest
        .trim_start()
        .strip_prefix('(')
        .and_then(|inside| inside.split_once(')'));
    let (arguments, tail) = inside
        .with_context(|| format!("@{hint} needs its values in brackets, as in @{hint}(…)"))?;
    *rest = tail;
    Ok(arguments)
}

fn range(arguments: &str) -> Result<[f64; 2]> {
    let number = |text: &str| {
        text.trim()
            .parse::<f64>()
            .ok()
            .filter(|number| (*number as f32).is_finite())
    };
    let ends = arguments
        .split_once(',')
        .and_then(|(low, high)| Some([number(low)?, number(high)?]));
    ends.filter(|[low, high]| low < high)
        .with_context(|| format!("@range takes a low and a high number, not `{arguments}`"))
}
