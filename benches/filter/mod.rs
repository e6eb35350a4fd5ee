//! The FILTER of `cargo bench --bench NAME -- FILTER`.

/// Whether the command line asks for the part of this name.
pub fn wants(name: &str) -> bool {
    let mut words = std::env::args().skip(1);
    let filter = words.find(|word| !word.starts_with("--"));
    filter.is_none_or(|filter| name.contains(&filter))
}
