//! What glTF asks of its JSON.

use serde_json::Value;

/// Leaves out the members of an object that are null or empty, as glTF demands.
pub fn pruned(mut object: Value) -> Value {
    if let Value::Object(members) = &mut object {
        members.retain(|_, member| match member {
            Value::Null => false,
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(members) => !members.is_empty(),
            _ => true,
        });
    }
    object
}

/// Adds an item to a list, and returns its index.
pub fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}
