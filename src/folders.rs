//! Where the program keeps its own files for a user.

use std::env;
use std::path::PathBuf;

/// For what the user would miss.
pub fn state() -> Option<PathBuf> {
    own("XDG_STATE_HOME", ".local/state")
}

/// For what can be made again.
pub fn cache() -> Option<PathBuf> {
    own("XDG_CACHE_HOME", ".cache")
}

fn own(variable: &str, in_home: &str) -> Option<PathBuf> {
    let named = [variable, "LOCALAPPDATA"]
        .into_iter()
        .filter_map(|name| env::var_os(name).map(PathBuf::from))
        .find(|folder| folder.is_absolute());
    let folder = named.or_else(|| Some(env::home_dir()?.join(in_home)))?;
    Some(folder.join("vkmarble"))
}
