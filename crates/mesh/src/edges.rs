//! Which triangle lies across each edge of each triangle.
//!
//! Corner `k` of triangle `t` has the number `3t + k`, as has the edge from it to the next corner.

const NO_TWIN: u32 = u32::MAX;

pub fn next(corner: usize) -> usize {
    if corner % 3 == 2 {
        corner - 2
    } else {
        corner + 1
    }
}

pub fn previous(corner: usize) -> usize {
    next(next(corner))
}

/// Whether two corners are one point, which leaves no area and no part in the surface.
pub fn is_collapsed([a, b, c]: [u32; 3]) -> bool {
    a == b || b == c || c == a
}

/// Pairs the edges that exactly two triangles share, whichever way they run.
pub struct Edges {
    twins: Vec<u32>,
}

impl Edges {
    pub fn of(triangles: &[[u32; 3]], point_count: usize) -> Self {
        // A counting sort by the lower end leaves only the few edges of one point to compare.
        let mut ends = vec![0u32; point_count + 1];
        for_each_edge(triangles, |_, low| ends[low as usize + 1] += 1);
        for point in 0..point_count {
            ends[point + 1] += ends[point];
        }
        let mut sorted = vec![0; ends[point_count] as usize];
        for_each_edge(triangles, |edge, low| {
            sorted[ends[low as usize] as usize] = edge;
            ends[low as usize] += 1;
        });

        let mut twins = vec![NO_TWIN; 3 * triangles.len()];
        let (starts, mut start, mut of_point) = (triangles.as_flattened(), 0, Vec::new());
        let high = |edge: usize| starts[edge].max(starts[next(edge)]);
        for end in ends {
            let edges = sorted[start..end as usize].iter();
            of_point.clear();
            of_point.extend(edges.map(|&edge| (high(edge as usize), edge)));
            of_point.sort_unstable_by_key(|&(high, _)| high);
            for alike in of_point.chunk_by(|a, b| a.0 == b.0) {
                if let &[(_, a), (_, b)] = alike {
                    (twins[a as usize], twins[b as usize]) = (b, a);
                }
            }
            start = end as usize;
        }
        Self { twins }
    }

    /// The same edge in the other triangle. There is none at a rim, or where three or more meet.
    pub fn twin(&self, edge: usize) -> Option<usize> {
        let twin = self.twins[edge];
        (twin != NO_TWIN).then_some(twin as usize)
    }

    /// The triangles across a triangle's edges.
    pub fn neighbours(&self, triangle: usize) -> impl Iterator<Item = usize> {
        (3 * triangle..3 * triangle + 3).filter_map(|edge| Some(self.twin(edge)? / 3))
    }
}

/// Visits the number and the lower end of each edge.
fn for_each_edge(triangles: &[[u32; 3]], mut visit: impl FnMut(u32, u32)) {
    for (first, &[a, b, c]) in (0..).step_by(3).zip(triangles) {
        if !is_collapsed([a, b, c]) {
            visit(first, a.min(b));
            visit(first + 1, b.min(c));
            visit(first + 2, c.min(a));
        }
    }
}
