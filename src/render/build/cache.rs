//! Remembers the last thing made under each name, so that an edit redoes only what it changes.

use std::collections::HashMap;
use std::hash::Hash;

use anyhow::Result;

use crate::scene::hash_of;

/// A hash of everything that a thing is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of(ingredients: impl Hash) -> Self {
        Self(hash_of(ingredients))
    }
}

pub struct Cache<T>(HashMap<String, (Key, T)>);

impl<T: Clone> Cache<T> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    /// The thing under `name`, if it was made from `key`.
    pub fn get(&self, name: &str, key: Key) -> Option<T> {
        self.0
            .get(name)
            .filter(|(made_from, _)| *made_from == key)
            .map(|(_, thing)| thing.clone())
    }

    /// The same, or else what `make` returns. If that fails, the old thing stays.
    pub fn get_or_make(
        &mut self,
        name: &str,
        key: Key,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(thing) = self.get(name, key) {
            return Ok(thing);
        }
        let thing = make()?;
        self.0.insert(name.to_owned(), (key, thing.clone()));
        Ok(thing)
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| is_wanted(name));
    }
}
