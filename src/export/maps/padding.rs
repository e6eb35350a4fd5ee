//! Filling the space between islands, so that filters and mip levels find nothing foreign there.

use super::sheet::Maps;

/// Along the axes, and then the diagonals.
const STEPS: [[isize; 2]; 8] = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
    [1, 1],
    [-1, 1],
    [1, -1],
    [-1, -1],
];

impl Maps {
    /// Gives each empty texel the values of the nearest island, growing them all a ring at a time.
    pub fn pad(&mut self) {
        let [width, height] = self.size;
        let neighbour = |index: usize, [dx, dy]: [isize; 2]| {
            let x = (index % width)
                .checked_add_signed(dx)
                .filter(|&x| x < width)?;
            let y = (index / width)
                .checked_add_signed(dy)
                .filter(|&y| y < height)?;
            Some(y * width + x)
        };
        let mut ring = self.shores();
        let mut is_square = true;
        while !ring.is_empty() {
            let mut next = Vec::new();
            // Squares and diamonds by turns make an octagon, which is near enough to a circle.
            for &step in &STEPS[..if is_square { 8 } else { 4 }] {
                for &from in &ring {
                    if let Some(to) = neighbour(from, step).filter(|&to| self.is_empty_at(to)) {
                        self.copy(from, to);
                        next.push(to);
                    }
                }
            }
            ring = next;
            is_square = !is_square;
        }
    }

    fn is_empty_at(&self, index: usize) -> bool {
        self.texels[index].coverage == 0
    }

    /// The filled texels beside an empty one.
    fn shores(&self) -> Vec<usize> {
        let (width, count) = (self.size[0], self.texels.len());
        let is_shore = |&index: &usize| {
            let beside = [
                index.wrapping_sub(1),
                index + 1,
                index.wrapping_sub(width),
                index + width,
            ];
            !self.is_empty_at(index) && beside.iter().any(|&it| it < count && self.is_empty_at(it))
        };
        (0..count).filter(is_shore).collect()
    }
}
