//! A bake that works from coarse to fine, as `iterations = [64, 16, 8]` asks.

use crate::texels::ImageDesc;

/// An export refines an image no further than this many texels a side.
const FINEST_SIDE: u32 = 4097;

/// How a bake climbs to its image's size. Each rung has twice the cells of the one before.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ladder {
    /// The rounds at each size, coarsest first. There is at least one.
    pub rounds: Vec<u32>,
    /// A larger export adds rungs.
    pub refines: bool,
}

/// One size of a bake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    /// How often the image's cells are halved.
    pub halvings: usize,
    pub rounds: u32,
}

impl Ladder {
    /// Coarsest first.
    pub fn rungs(&self) -> impl Iterator<Item = Rung> {
        let halvings = (0..self.rounds.len()).rev();
        let rung = |(halvings, &rounds)| Rung { halvings, rounds };
        halvings.zip(&self.rounds).map(rung)
    }

    /// Leaves out the rungs that a `draft` of `desc` does not need.
    pub fn shorten(&mut self, desc: &mut ImageDesc, draft: u32) {
        let halvings = (draft.ilog2() as usize).min(self.rounds.len() - 1);
        self.rounds.truncate(self.rounds.len() - halvings);
        *desc = halved(*desc, halvings);
    }

    /// Repeats the last rung at finer sizes, until `desc` has as many texels as `wanted`.
    pub fn refine(&mut self, desc: &mut ImageDesc, wanted: [u32; 2]) {
        while self.refines {
            let [width, height, _] = desc.size;
            let finer = [width, height].map(|side| 2 * side - 1);
            let is_too_coarse = |side: u32, wanted: u32| (2..wanted).contains(&side);
            let is_wanted = is_too_coarse(width, wanted[0]) || is_too_coarse(height, wanted[1]);
            if !is_wanted || finer.iter().any(|&side| side > FINEST_SIDE) {
                break;
            }
            *desc = ImageDesc::flat(finer, desc.format);
            self.rounds.push(self.rounds[self.rounds.len() - 1]);
        }
    }
}

/// Texels are the corners of cells, so every other one stays, with one more past an odd last cell.
pub fn halved(desc: ImageDesc, halvings: usize) -> ImageDesc {
    let [width, height, _] = desc.size;
    let halve = |side: u32| (0..halvings).fold(side, |side, _| side / 2 + 1);
    ImageDesc::flat([width, height].map(halve), desc.format)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::texels::{Format, TexelFormat};

    #[test]
    fn a_draft_and_a_refinement_have_the_rungs_of_the_bake_itself() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let size = [(); 2].map(|()| random.u32(1..3000));
            let desc = ImageDesc::flat(size, Format::Linear(TexelFormat::R8));
            let ladder = Ladder {
                rounds: Vec::from_iter((0..random.u32(1..8)).map(|_| random.u32(1..50))),
                refines: true,
            };
            let steps = |ladder: &Ladder, desc| {
                Vec::from_iter((ladder.rungs()).map(|it| (halved(desc, it.halvings), it.rounds)))
            };
            let (mut draft, mut coarse) = (ladder.clone(), desc);
            draft.shorten(&mut coarse, random.u32(2..100));
            assert!(steps(&ladder, desc).starts_with(&steps(&draft, coarse)));

            let (mut refined, mut fine) = (ladder.clone(), desc);
            refined.refine(&mut fine, [(); 2].map(|()| random.u32(1..16_384)));
            assert!(steps(&refined, fine).starts_with(&steps(&ladder, desc)));
            assert!(fine.size.iter().all(|&side| side <= FINEST_SIDE));
        }
    }
}
