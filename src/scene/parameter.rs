//! One parameter, and its value as text, as numbers and as bytes for a shader.

use anyhow::{Context, Result, bail, ensure};
use vkmarble_glsl::{Scalar, Type};

use super::hints::Hints;
use super::{Literal, unknown};
use crate::texels::srgb_to_linear;

/// A `float` of this name is driven by the clock.
pub const CLOCK: &str = "time";

/// A push constant or a loose uniform.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub hints: Hints,
    /// From `@default` or its initializer, or else 0.
    pub default: Value,
    /// From `[values]`.
    pub saved: Option<Value>,
}

/// Up to four components. An f64 holds any float, int, uint or bool exactly. A colour is sRGB.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value(pub [f64; 4]);

impl Parameter {
    /// Whether it is `float time`.
    pub fn is_clock(&self) -> bool {
        self.name == CLOCK
            && self.ty
                == Type {
                    scalar: Scalar::Float,
                    rows: 1,
                    columns: 1,
                }
    }

    /// The value when no preset and no user says otherwise.
    pub fn base(&self) -> Value {
        self.saved.unwrap_or(self.default)
    }

    /// From 1 to 4.
    pub fn components(&self) -> usize {
        self.ty.rows.into()
    }

    /// Reads a value as `--set` and `@default` write it.
    pub fn parse(&self, Literal(text): &Literal) -> Result<Value> {
        let text = text.trim();
        if let Some(digits) = text.strip_prefix('#') {
            ensure!(
                self.hints.is_color,
                "`{}` is not marked @color, so give it numbers",
                self.name
            );
            return parse_hex_color(digits, self.components());
        }
        let parts: Vec<&str> = text.split(',').map(str::trim).collect();
        let (name, ty, wanted) = (&self.name, self.ty, self.components());
        ensure!(
            parts.len() == wanted,
            "`{ty} {name}` takes {wanted} {}, not `{text}`",
            if wanted == 1 {
                "value"
            } else {
                "values with commas between"
            }
        );
        let mut value = Value::default();
        for (component, part) in value.0.iter_mut().zip(parts) {
            *component = self.parse_component(part)?;
        }
        Ok(value)
    }

    /// The text that parses to `value`.
    pub fn literal(&self, value: &Value) -> Literal {
        let parts: Vec<String> = value.0[..self.components()]
            .iter()
            .map(|&c| self.component_text(c))
            .collect();
        Literal(parts.join(","))
    }

    /// What a click on `point` sets it to: the point, or its latitude and longitude in degrees.
    pub fn picked(&self, [x, y, z]: [f32; 3]) -> Literal {
        let components = match self.components() {
            2 => [y.atan2(x.hypot(z)), x.atan2(z), 0.0].map(f32::to_degrees),
            _ => [x, y, z],
        };
        // Finer than any click, and short enough to read in a saved file.
        let [a, b, c] = components.map(|component| (f64::from(component) * 1e4).round() / 1e4);
        self.literal(&Value([a, b, c, 0.0]))
    }

    /// The name of the choice that `component` stands for.
    pub fn choice(&self, component: f64) -> Option<&str> {
        (0u32..)
            .zip(&self.hints.choices)
            .find(|&(index, _)| f64::from(index) == component)
            .map(|(_, name)| name.as_str())
    }

    /// Writes `value` at the start of `bytes`, as the shader reads it.
    pub fn pack(&self, value: &Value, bytes: &mut [u8]) {
        let words = bytes.chunks_exact_mut(4).take(self.components());
        for (index, (word, &component)) in words.zip(&value.0).enumerate() {
            word.copy_from_slice(&match self.ty.scalar {
                Scalar::Float if self.hints.is_color && index < 3 => {
                    srgb_to_linear(component as f32).to_ne_bytes()
                }
                Scalar::Float => (component as f32).to_ne_bytes(),
                Scalar::Int => (component as i32).to_ne_bytes(),
                Scalar::Uint | Scalar::Bool => (component as u32).to_ne_bytes(),
            });
        }
    }

    fn parse_component(&self, text: &str) -> Result<f64> {
        let (name, choices) = (&self.name, &self.hints.choices);
        if !choices.is_empty() {
            let by_name = choices
                .iter()
                .position(|choice| choice.eq_ignore_ascii_case(text));
            let index =
                by_name.or_else(|| text.parse().ok().filter(|&index| index < choices.len()));
            return Ok(index.with_context(|| unknown(name, text, choices))? as f64);
        }
        let whole = |least: f64, most: f64| match text.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && (least..=most).contains(&number) => Ok(number),
            _ => bail!("`{name}` takes a whole number from {least} to {most}, not `{text}`"),
        };
        match self.ty.scalar {
            Scalar::Float => match text.parse::<f32>() {
                Ok(number) if number.is_finite() => Ok(number.into()),
                _ => bail!("`{name}` takes a finite number, not `{text}`"),
            },
            Scalar::Int => whole(i32::MIN.into(), i32::MAX.into()),
            Scalar::Uint => whole(0.0, u32::MAX.into()),
            Scalar::Bool => match text.to_lowercase().as_str() {
                "true" | "1" => Ok(1.0),
                "false" | "0" => Ok(0.0),
                _ => bail!("`{name}` takes true or false, not `{text}`"),
            },
        }
    }

    fn component_text(&self, component: f64) -> String {
        match (self.choice(component), self.ty.scalar) {
            (Some(choice), _) => choice.to_owned(),
            // As an f32, so that 0.7 is not 0.699999988079071.
            (None, Scalar::Float) => (component as f32).to_string(),
            (None, Scalar::Int | Scalar::Uint) => component.to_string(),
            (None, Scalar::Bool) => (component != 0.0).to_string(),
        }
    }
}

fn parse_hex_color(digits: &str, components: usize) -> Result<Value> {
    let is_valid = (digits.len() == 6 || digits.len() == 2 * components)
        && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    ensure!(is_valid, "a colour is written #rrggbb, not `#{digits}`");
    let rgba = u32::from_str_radix(&format!("{digits:f<8}"), 16)?.to_be_bytes();
    let mut value = Value::default();
    for (component, byte) in value.0.iter_mut().zip(rgba).take(components) {
        *component = (f32::from(byte) / 255.0).into();
    }
    Ok(value)
}
