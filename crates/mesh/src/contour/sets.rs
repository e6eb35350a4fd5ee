//! Disjoint sets, for finding connected parts.

/// Each set is named by its lowest member, so that names do not depend on the order of joins.
pub struct Sets {
    parents: Vec<u32>,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self {
            parents: (0..count as u32).collect(),
        }
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            let grandparent = self.parents[parent as usize];
            if parent == grandparent {
                return parent;
            }
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
    }

    /// Numbers the sets in order of their lowest members. Gives each member's number, and the count.
    pub fn into_labels(self) -> (Vec<u32>, usize) {
        let mut labels = self.parents;
        let mut count = 0;
        for member in 0..labels.len() {
            // A parent comes before its children, so it is labelled already.
            let parent = labels[member] as usize;
            let is_first = parent == member;
            labels[member] = if is_first { count } else { labels[parent] };
            count += u32::from(is_first);
        }
        (labels, count as usize)
    }
}
