//! Numbers of things, in words.

/// Such as `1 pixel` or `2 pixels`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
