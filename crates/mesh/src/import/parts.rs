//! Where a file's parts begin, and what each is called.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use crate::mesh::Part;

/// A small glTF can ask for millions. A model with more is one part.
const MAX_RANGES: usize = 100_000;

const MAX_NAME_CHARS: usize = 100;

/// What tells a part from the others.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Label {
    pub name: Rc<str>,
    /// Tells apart things that have one name, such as two nodes.
    pub serial: usize,
    pub material: Rc<str>,
}

/// A name from a file, as far as it is kept.
pub fn name(text: &str) -> Rc<str> {
    let start: String = text.trim().chars().take(MAX_NAME_CHARS).collect();
    start.into()
}

#[derive(Default)]
pub struct Parts {
    /// The first triangle of each range. The first range is unnamed if it is not here.
    starts: Vec<(u32, Label)>,
}

impl Parts {
    pub fn begin(&mut self, triangle: u32, label: &Label) {
        self.starts.pop_if(|(start, _)| *start == triangle);
        let is_new = match self.starts.last() {
            Some((_, last)) => last != label,
            None => true,
        };
        if is_new && self.starts.len() <= MAX_RANGES + 1 {
            self.starts.push((triangle, label.clone()));
        }
    }

    /// Each label gets a name of its own, which has the material's in it only where that is needed.
    pub fn finish(mut self, triangle_count: u32) -> Vec<Part> {
        self.starts.pop_if(|(start, _)| *start == triangle_count);
        if self.starts.first().is_none_or(|(start, _)| *start > 0) {
            self.starts.insert(0, (0, Label::default()));
        }
        let is_one = matches!(&*self.starts, [(_, only)] if only.name.is_empty());
        if is_one || self.starts.len() > MAX_RANGES {
            return Vec::new();
        }
        let mut materials = HashMap::<_, HashSet<&str>>::default();
        for (_, label) in &self.starts {
            let of_thing = materials.entry((&label.name, label.serial)).or_default();
            of_thing.insert(&label.material);
        }
        let (mut names, mut unique) = (HashMap::<&Label, String>::default(), Unique::default());
        let mut name_of = |label| {
            let named = names.entry(label).or_insert_with(|| {
                let is_alone = materials[&(&label.name, label.serial)].len() == 1;
                unique.name(match (&*label.name, &*label.material) {
                    ("", "") => "part".into(),
                    ("", only) | (only, "") => only.into(),
                    (name, _) if is_alone => name.into(),
                    (name, material) => format!("{name}.{material}"),
                })
            });
            named.clone()
        };
        let ends = self.starts[1..].iter().map(|(start, _)| *start);
        (self.starts.iter().zip(ends.chain([triangle_count])))
            .map(|((start, label), end)| Part {
                name: name_of(label),
                triangles: *start..end,
            })
            .collect()
    }
}

/// The names that are taken, each with the last number that was put after it.
#[derive(Default)]
struct Unique(HashMap<String, u32>);

impl Unique {
    fn name(&mut self, wish: String) -> String {
        let mut name = wish.clone();
        while self.0.contains_key(&name) {
            let number = self.0.entry_ref(&wish).or_default();
            *number += 1;
            name = format!("{wish}.{number:03}");
        }
        self.0.insert(name.clone(), 0);
        name
    }
}
