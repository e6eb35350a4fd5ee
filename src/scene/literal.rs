//! Values as text.

use std::fmt;

/// A value as a user writes it, such as `4`, `1,2,3`, `#ff8800` or `power`. It means something
/// only to a parameter, so it outlives edits that change the parameter.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Literal(pub String);

impl From<&toml::Value> for Literal {
    fn from(value: &toml::Value) -> Self {
        Self(match value {
            toml::Value::String(text) => text.clone(),
            toml::Value::Array(items) => items
                .iter()
                .map(|item| Self::from(item).0)
                .collect::<Vec<_>>()
                .join(","),
            other => other.to_string(),
        })
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
