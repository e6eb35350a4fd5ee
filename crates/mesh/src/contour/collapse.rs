//! Merges neighbouring clusters in pairs, cheapest first (Garland and Heckbert, "Surface
//! Simplification Using Quadric Error Metrics").
//!
//! The octree merges eight cells or none, and never across its own planes. That leaves slivers,
//! and it cannot follow a ridge. This pass spends the rest of the tolerance on both.

use super::cluster::Cluster;
use super::error::ContourError;
use super::fan;
use super::job::Job;
use super::quadric::Bounds;
use super::rings::Ring;

/// Edges wait in this many queues by their cost, which is near enough to sorting them.
const QUEUES: usize = 16;
/// The rough cost up to which an edge is given the exact test, whose limit is 1.
const WORTH_TRYING: f32 = 1.5;
/// More neighbours than this make needles.
const MOST_NEIGHBOURS: usize = 12;

/// Where a vertex is during one round.
#[derive(Clone, Copy, Default)]
pub struct Seat {
    pub region: u32,
    pub member: u32,
}

pub struct Member<'a> {
    id: u32,
    cluster: &'a mut Cluster,
    ring: &'a mut Ring,
    /// Whether an earlier round has seen to its edges.
    was_inside: &'a mut bool,
    /// All its neighbours are in the region, so it may change.
    is_inside: bool,
    /// The member that took it in, or itself.
    heir: u32,
    /// The region's count of collapses when its cluster last changed.
    changed: u32,
}

impl<'a> Member<'a> {
    pub fn new(
        id: u32,
        cluster: &'a mut Cluster,
        ring: &'a mut Ring,
        was_inside: &'a mut bool,
    ) -> Self {
        Self {
            id,
            cluster,
            ring,
            was_inside,
            is_inside: false,
            heir: 0,
            changed: 0,
        }
    }
}

/// An edge between two members that can go within the tolerance.
struct Candidate {
    ends: [u32; 2],
    /// The region's count of collapses when it was priced.
    priced: u32,
}

pub struct Region<'a> {
    members: Vec<Member<'a>>,
    seats: &'a [Seat],
    walls: Bounds,
    queues: [Vec<Candidate>; QUEUES],
    collapses: u32,
}

impl<'a> Region<'a> {
    pub fn new(
        region: u32,
        mut members: Vec<Member<'a>>,
        seats: &'a [Seat],
        walls: Bounds,
    ) -> Self {
        for (index, member) in (0..).zip(&mut members) {
            let mut neighbours = member.ring.neighbours().iter();
            member.is_inside = neighbours.all(|&id| seats[id as usize].region == region);
            member.heir = index;
        }
        Self {
            members,
            seats,
            walls,
            queues: Default::default(),
            collapses: 0,
        }
    }

    pub fn collapse_edges(mut self, job: &Job) -> Result<(), ContourError> {
        for ends in self.new_edges() {
            self.offer(ends, 0);
        }
        let mut rims = Default::default();
        for queue in 0..QUEUES {
            job.proceed()?;
            // Only the last queue fills again. Waiting for the next keeps growth even on a plain.
            let next = (queue + 1).min(QUEUES - 1);
            while !self.queues[queue].is_empty() {
                for candidate in std::mem::take(&mut self.queues[queue]) {
                    let [a, b] = candidate.ends;
                    let [a, b] = [self.heir_of(a), self.heir_of(b)];
                    if self.member(a).changed.max(self.member(b).changed) <= candidate.priced {
                        self.collapse(a, b, &mut rims);
                    } else if a != b {
                        self.offer([a, b], next);
                    }
                }
            }
        }
        for member in self.members {
            *member.was_inside |= member.is_inside;
        }
        Ok(())
    }

    /// The edges that may go, less those that an earlier round has tried.
    fn new_edges(&self) -> Vec<[u32; 2]> {
        let mut edges = Vec::new();
        for (a, member) in (0..).zip(&self.members) {
            if member.is_inside && !*member.was_inside {
                for &id in member.ring.neighbours() {
                    let b = self.seat_of(id);
                    let other = self.member(b);
                    // Which edges count cannot be predicted, so this takes no branch on it.
                    let count = edges.len();
                    edges.push([a, b]);
                    edges.truncate(
                        count + usize::from(other.is_inside & ((a < b) | *other.was_inside)),
                    );
                }
            }
        }
        edges
    }

    fn member(&self, index: u32) -> &Member<'a> {
        &self.members[index as usize]
    }

    /// The index of the member that is vertex `id` of the whole mesh.
    fn seat_of(&self, id: u32) -> u32 {
        self.seats[id as usize].member
    }

    fn heir_of(&self, mut index: u32) -> u32 {
        while self.member(index).heir != index {
            index = self.member(index).heir;
        }
        index
    }

    /// Queues an edge that might go within the tolerance.
    #[inline(always)]
    fn offer(&mut self, ends: [u32; 2], first_queue: usize) {
        let (a, b) = (self.member(ends[0]), self.member(ends[1]));
        let cost = a.cluster.rough_cost_with(b.cluster) / WORTH_TRYING;
        if cost < 1.0 {
            let queue = usize::from((cost.sqrt() * QUEUES as f32) as u8);
            let priced = self.collapses;
            self.queues[queue.clamp(first_queue, QUEUES - 1)].push(Candidate { ends, priced });
        }
    }

    /// Lets `a` take in `b`, unless that would harm the mesh.
    fn collapse(&mut self, a: u32, b: u32, [rim_a, rim_b]: &mut [Vec<u32>; 2]) {
        let (kept, gone) = (self.member(a), self.member(b));
        let Some(merged) = kept.cluster.merged_with(gone.cluster, self.walls) else {
            return;
        };
        let cluster_of = |&id: &u32| &*self.member(self.seat_of(id)).cluster;
        let can_move = |centre, rim: &[u32]| {
            fan::can_move(centre, rim.iter().map(cluster_of), merged.position)
        };
        let (Some(around_a), Some(around_b)) = (
            kept.ring.after(gone.id, rim_a),
            gone.ring.after(kept.id, rim_b),
        ) else {
            return;
        };
        // The first and last of each are the tips of the edge's two triangles. Any other neighbour
        // in common marks a neck, which the collapse would pinch.
        let only_b = &around_b[1..around_b.len() - 1];
        let count = around_a.len() + only_b.len();
        let most = MOST_NEIGHBOURS.max(around_a.len().max(around_b.len()) + 1);
        // With three neighbours, a small part could end as a flat tetrahedron.
        if !(4..=most).contains(&count)
            || only_b.iter().any(|id| around_a.contains(id))
            || !can_move(kept.cluster, around_a)
            || !can_move(gone.cluster, around_b)
        {
            return;
        }

        let (kept_id, gone_id) = (kept.id, gone.id);
        for &id in only_b {
            let neighbour = self.seat_of(id) as usize;
            self.members[neighbour].ring.replace(gone_id, kept_id);
        }
        for tip in [around_a[0], around_b[0]] {
            let tip = self.seat_of(tip) as usize;
            self.members[tip].ring.remove(gone_id);
        }
        self.collapses += 1;
        let gone = &mut self.members[b as usize];
        (*gone.ring, gone.heir) = (Ring::default(), a);
        let kept = &mut self.members[a as usize];
        rim_a.extend_from_slice(only_b);
        *kept.ring = Ring::from(&rim_a[..]);
        *kept.cluster = merged;
        kept.changed = self.collapses;
    }
}
