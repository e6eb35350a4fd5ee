//! Checked values from a glTF's JSON, and plain words for its parser's errors.

use anyhow::{Context, Result, anyhow, bail};
use draco_gltf::{Error, GltfError, JsonRef};

pub fn numbers<const N: usize>(node: JsonRef, key: &str) -> Result<Option<[f64; N]>> {
    let parse = |list| {
        let numbers: Option<Vec<f64>> = items(list).map(JsonRef::as_f64).collect();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        numbers.with_context(|| format!("its {key} is not {N} numbers"))
    };
    node.get(key).map(parse).transpose()
}

pub fn indices(list: JsonRef, what: &str, count: usize) -> Result<Vec<usize>> {
    items(list).map(|item| index(item, what, count)).collect()
}

pub fn index(value: JsonRef, what: &str, count: usize) -> Result<usize> {
    match value.as_u64() {
        Some(index) if index < count as u64 => Ok(index as usize),
        Some(index) => bail!("{what} index {index} is out of range: the file has {count}"),
        None => bail!("the index of a {what} is not a whole number from 0"),
    }
}

/// The items of an array, and none if it is absent.
pub fn items(array: JsonRef<'_>) -> impl Iterator<Item = JsonRef<'_>> {
    array.as_array().unwrap_or_default().iter()
}

/// The cause, without the names of the layers that it passed through.
pub fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::Json(cause) => anyhow!("its JSON is cut short or damaged: {cause}"),
        Error::Container(GltfError::Io(cause)) => cause.into(),
        Error::Container(GltfError::InvalidGltf(cause)) | Error::Extension(cause) => anyhow!(cause),
        Error::Container(cause) => anyhow!("{cause}"),
        Error::Validation(causes) => anyhow!(causes.join("; ")),
        other => anyhow!("{other}"),
    }
}
