//! Finding the Vulkan loader.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use ash::{Entry, LoadingError};

/// Where Homebrew, and the SDK's installer, put libraries.
const MACOS_PREFIXES: [&str; 2] = ["/opt/homebrew", "/usr/local"];

/// The error is that of the system's own search.
pub(super) fn load() -> Result<Entry, LoadingError> {
    // SAFETY: each library is a Vulkan loader, and an `Entry` keeps it for as long as it is used.
    unsafe {
        Entry::load().or_else(|error| {
            let places = other_places(env::consts::OS, env::var_os("VULKAN_SDK"));
            let found = places.iter().find_map(|path| Entry::load_from(path).ok());
            found.ok_or(error)
        })
    }
}

/// Loads the drivers' libraries, which is most of the time that an instance takes to make. They
/// stay for as long as the result is kept. Any failure will recur for the instance.
pub fn load_drivers() -> impl Send {
    // SAFETY: a query, which has no preconditions.
    load().inspect(|entry| drop(unsafe { entry.enumerate_instance_extension_properties(None) }))
}

/// On macOS, a bare name is looked for in none of the folders that a loader is installed to.
fn other_places(system: &str, sdk: Option<OsString>) -> Vec<PathBuf> {
    let prefixes = sdk
        .iter()
        .map(Path::new)
        .chain(MACOS_PREFIXES.map(Path::new));
    let places = prefixes.map(|prefix| prefix.join("lib/libvulkan.1.dylib"));
    places.filter(|_| system == "macos").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macos_looks_in_the_sdk_and_then_in_homebrew() {
        let places = other_places("macos", Some("/sdk".into()));
        let wanted = [
            "/sdk/lib/libvulkan.1.dylib",
            "/opt/homebrew/lib/libvulkan.1.dylib",
        ];
        assert_eq!(places[..2], wanted.map(PathBuf::from));
        assert!(other_places("linux", Some("/sdk".into())).is_empty());
    }
}
