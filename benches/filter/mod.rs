//! The FILTER of `cargo bench --bench NAME -- FILTER`.

/// Whether the command line asks for the part of this name.
pub fn wants(name: &str) -> bool {
    let mut words = std::env::args().skip(1);
    let filter = words.find(|word| !word.starts_with("--"));
    filter.is_none_or(|filter| name.contains(&filter))
}

/// Runs the parts that it asks for.
#[allow(dead_code)]
pub fn run(parts: &[(&str, fn())]) {
    for (_, run) in parts.iter().filter(|(name, _)| wants(name)) {
        run();
    }
}
