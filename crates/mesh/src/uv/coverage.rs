//! Which points of a lattice some triangles cover, to find where they overlap.

use glam::DVec2;
use hashbrown::HashMap;

/// A row, and the number of a run of 64 points in it.
type Word = (i32, i32);

/// The points have whole coordinates. Memory is spent only where one is covered.
#[derive(Default)]
pub struct Coverage {
    bits: HashMap<Word, u64>,
}

impl Coverage {
    pub fn meets(&self, triangle: [DVec2; 3]) -> bool {
        words(triangle).any(|(word, mask)| self.bits.get(&word).is_some_and(|it| it & mask != 0))
    }

    /// Returns how many of the triangle's points were covered already.
    pub fn add(&mut self, triangle: [DVec2; 3]) -> u64 {
        let mut again = 0;
        for (word, mask) in words(triangle) {
            let bits = self.bits.entry(word).or_default();
            again += u64::from((*bits & mask).count_ones());
            *bits |= mask;
        }
        again
    }
}

/// A point on an edge belongs to the triangle after it, so neighbours never share one.
fn words(mut corners: [DVec2; 3]) -> impl Iterator<Item = (Word, u64)> {
    corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
    let [top, middle, bottom] = corners;
    let first_from = |place: f64| place.ceil() as i32;
    let spans = (first_from(top.y)..first_from(bottom.y)).filter_map(move |row| {
        let y = f64::from(row);
        let x = |a: DVec2, b: DVec2| first_from(a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
        let long = x(top, bottom);
        let short = match y < middle.y {
            true => x(top, middle),
            false => x(middle, bottom),
        };
        (long != short).then(|| (row, long.min(short), long.max(short) - 1))
    });
    spans.flat_map(|(row, first, last)| {
        (first >> 6..=last >> 6).map(move |run| {
            let (from, to) = ((first - 64 * run).max(0), (last - 64 * run).min(63));
            ((row, run), u64::MAX << from & u64::MAX >> (63 - to))
        })
    })
}
