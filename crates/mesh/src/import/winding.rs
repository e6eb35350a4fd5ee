//! Making neighbours agree on which side is out, and finding whether the surface is closed.

use super::soup::Surface;
use crate::edges::{Edges, is_collapsed};

pub struct Winding {
    /// The triangles that must be turned over.
    pub reversed: Vec<u32>,
    /// Whether back faces may be culled after that.
    pub is_closed: bool,
}

/// Triangles that are joined by their edges, taken as wound like the first of them.
struct Shell {
    /// Triangles that are wound that way, less those that are not.
    majority: i64,
    /// Six times what it encloses, if it has no rim and has two sides.
    volume: Option<f64>,
}

/// A triangle's tie to an earlier one of its shell, or to itself if it is the first.
#[derive(Clone, Copy)]
struct Link {
    to: u32,
    is_opposed: bool,
}

impl Winding {
    pub fn of(surface: &Surface, edges: &Edges) -> Self {
        let (shells, members) = shells(surface, edges);
        let solids = || shells.iter().map(Shell::signed_volume);
        // The largest solid shows whether the file is inside out. A smaller one that then faces
        // inward may be a cavity or a mistake, and drawing both sides is right for either.
        let largest = solids()
            .flatten()
            .max_by(|a, b| a.abs().total_cmp(&b.abs()));
        let outward = largest.unwrap_or(1.0).signum();
        let must_turn = |member: Link| {
            let shell = &shells[member.to as usize];
            let is_inside_out = shell.volume.is_some() && outward < 0.0;
            member.is_opposed ^ (shell.majority < 0) ^ is_inside_out
        };
        let is_reversed = |&triangle: &u32| {
            !is_collapsed(surface.triangles[triangle as usize])
                && must_turn(members[triangle as usize])
        };
        Self {
            reversed: (0..members.len() as u32).filter(is_reversed).collect(),
            is_closed: !shells.is_empty()
                && solids().all(|solid| solid.is_some_and(|volume| volume * outward > 0.0)),
        }
    }
}

impl Shell {
    /// The volume when it is wound as most of its triangles are.
    fn signed_volume(&self) -> Option<f64> {
        self.volume
            .map(|volume| if self.majority < 0 { -volume } else { volume })
    }
}

/// The shells, and for each triangle that is not collapsed, a link to its place among them.
fn shells(surface: &Surface, edges: &Edges) -> (Vec<Shell>, Vec<Link>) {
    // Each link is replaced in turn by that to its shell.
    let (mut members, is_flawed) = link(surface.triangles.as_flattened(), edges);
    let mut shells = Vec::new();
    let mut origins = Vec::new();
    for triangle in (0..members.len()).filter(|&each| !is_collapsed(surface.triangles[each])) {
        let ([a, b, c], link) = (surface.corners(triangle), members[triangle]);
        let member = if (link.to as usize) < triangle {
            link.then(members[link.to as usize])
        } else {
            shells.push(Shell {
                majority: 0,
                volume: Some(0.0),
            });
            origins.push(a);
            Link::own(shells.len() - 1)
        };
        members[triangle] = member;

        let (shell, origin) = (&mut shells[member.to as usize], origins[member.to as usize]);
        let sign = if member.is_opposed { -1 } else { 1 };
        let cone = (b - a).cross(c - a).dot(a - origin);
        shell.majority += i64::from(sign);
        shell.volume = (shell.volume)
            .filter(|_| !is_flawed[triangle])
            .map(|volume| volume + f64::from(sign) * f64::from(cone));
    }
    (shells, members)
}

/// A union-find that also tracks winding. Returns the links, and which triangles lie at a rim or
/// close a loop with a twist in it.
fn link(starts: &[u32], edges: &Edges) -> (Vec<Link>, Vec<bool>) {
    let mut links: Vec<Link> = (0..starts.len() / 3).map(Link::own).collect();
    let mut is_flawed = vec![false; links.len()];
    for edge in 0..starts.len() {
        match edges.twin(edge) {
            None => is_flawed[edge / 3] = true,
            Some(twin) if twin < edge => {
                let (ours, theirs) = (root(&mut links, edge / 3), root(&mut links, twin / 3));
                // Neighbours that agree run along their shared edge in opposite directions.
                let is_opposed =
                    (starts[edge] == starts[twin]) ^ ours.is_opposed ^ theirs.is_opposed;
                if ours.to == theirs.to {
                    is_flawed[edge / 3] |= is_opposed;
                } else {
                    let to = ours.to.min(theirs.to);
                    links[ours.to.max(theirs.to) as usize] = Link { to, is_opposed };
                }
            }
            Some(_) => {}
        }
    }
    (links, is_flawed)
}

/// The link from a triangle to the first of its shell. The path there is halved on the way.
#[inline]
fn root(links: &mut [Link], triangle: usize) -> Link {
    let mut path = Link::own(triangle);
    loop {
        let at = path.to as usize;
        let step = links[at].then(links[links[at].to as usize]);
        if step.to == path.to {
            return path;
        }
        links[at] = step;
        path = path.then(step);
    }
}

impl Link {
    fn own(index: usize) -> Self {
        Self {
            to: index as u32,
            is_opposed: false,
        }
    }

    fn then(self, onward: Self) -> Self {
        Self {
            to: onward.to,
            is_opposed: self.is_opposed ^ onward.is_opposed,
        }
    }
}
