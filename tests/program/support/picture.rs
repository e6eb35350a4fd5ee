//! Pictures, from files and from the screen.

use std::path::Path;

use image::RgbaImage;

#[derive(Clone, PartialEq)]
pub struct Picture(pub RgbaImage);

impl Picture {
    pub fn open(path: impl AsRef<Path>) -> Self {
        Self(image::open(path).expect("a picture").into_rgba8())
    }

    pub fn size(&self) -> [u32; 2] {
        self.0.dimensions().into()
    }

    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        let [r, g, b, _] = self.0[(x, y)].0;
        [r, g, b]
    }

    pub fn middle(&self) -> [u8; 3] {
        self.at(self.0.width() / 2, self.0.height() / 2)
    }

    /// Whether a pixel is `color`, give or take the one level that rounding can cost.
    pub fn is(&self, [x, y]: [u32; 2], color: [u8; 3]) -> bool {
        let near = |(a, b): (u8, u8)| a.abs_diff(b) <= 1;
        x < self.0.width() && y < self.0.height() && self.at(x, y).into_iter().zip(color).all(near)
    }

    #[track_caller]
    pub fn assert_at(&self, [x, y]: [u32; 2], color: [u8; 3]) {
        assert!(
            self.is([x, y], color),
            "({x}, {y}) is {:?}, not {color:?}",
            self.at(x, y)
        );
    }

    /// The mean difference of a colour channel, in levels, where both pictures are opaque.
    pub fn difference(&self, other: &Self) -> f64 {
        assert_eq!(self.size(), other.size());
        let pairs = self.0.pixels().zip(other.0.pixels());
        let differences: Vec<u8> = pairs
            .filter(|(a, b)| a[3] == u8::MAX && b[3] == u8::MAX)
            .flat_map(|(a, b)| [0, 1, 2].map(|channel| a[channel].abs_diff(b[channel])))
            .collect();
        differences.iter().copied().map(f64::from).sum::<f64>() / differences.len() as f64
    }

    /// Each two of `pictures` differ by more than `levels`.
    #[track_caller]
    pub fn assert_all_differ(pictures: &[Self], levels: f64) {
        for (index, picture) in pictures.iter().enumerate() {
            for (earlier, other) in pictures[..index].iter().enumerate() {
                let difference = other.difference(picture);
                assert!(difference > levels, "{earlier} and {index} are alike");
            }
        }
    }

    /// How many pixels pass `test`.
    pub fn count(&self, test: impl Fn([u8; 4]) -> bool) -> usize {
        self.0.pixels().filter(|pixel| test(pixel.0)).count()
    }
}
