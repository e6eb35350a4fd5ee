//! Sorting passes by what they read, and working out when each must run.

use indexmap::IndexSet;

use super::errors::{Loaded, refuse};
use super::passes::{Cadence, Group, PREVIOUS, Pass, ReadKind, Repeat};

/// Each takes some microseconds to record, so this many are about a frame of the host's time.
const MAX_RUNS_A_FRAME: u32 = 16_384;

/// What a pass depends on, other than the resources that it reads.
#[derive(Clone, Copy, Default)]
pub struct Influences {
    pub clock: bool,
    /// The camera, the pointer or the picture's size.
    pub view: bool,
    /// It loads from the image or buffer that it writes, which is not cleared between runs.
    pub own_contents: bool,
    pub is_drawn: bool,
    /// The host reads what it writes, to make a mesh or a list of instances.
    pub is_read_back: bool,
}

/// Pass `reader` reads what pass `writer` writes.
#[derive(Clone, Copy)]
struct Edge {
    reader: usize,
    writer: usize,
    kind: ReadKind,
}

/// Whether a chain of edges leads from one pass to another.
struct Reach(Vec<Vec<bool>>);

struct Graph<'a> {
    passes: &'a [Pass],
    edges: Vec<Edge>,
    /// The first pass of each pass's group, which stands for the group.
    leaders: Vec<usize>,
    reach: Reach,
}

/// Groups `passes`, and puts each group after those that it reads. `influences` has one entry a pass.
pub fn schedule(passes: &[Pass], influences: &[Influences]) -> Loaded<Vec<Group>> {
    let graph = Graph::new(passes);
    graph.check_histories()?;
    let order = graph.sorted()?;
    let mut cadences = vec![Cadence::OnChange; passes.len()];
    let (mut groups, mut runs) = (Vec::new(), 0);
    for members in order.chunk_by(|&a, &b| graph.leaders[a] == graph.leaders[b]) {
        let cadence = graph.cadence(members, influences, &cadences)?;
        for &member in members {
            cadences[member] = cadence;
            if cadence != Cadence::OnChange {
                runs += passes[member].repeat.rounds();
            }
            if runs > MAX_RUNS_A_FRAME {
                return refuse(
                    &passes[member].place,
                    format!(
                        "with `{}`, each frame would run passes {runs} times, and the limit is {MAX_RUNS_A_FRAME}",
                        passes[member].name
                    ),
                );
            }
        }
        let feeds_history =
            cadence != Cadence::OnChange && graph.feeds_history(members[0], influences);
        groups.push(Group {
            passes: members.iter().map(|&pass| passes[pass].clone()).collect(),
            cadence,
            feeds_history,
            follows_clock: feeds_history || members.iter().any(|&pass| influences[pass].clock),
        });
    }
    Ok(groups)
}

impl Reach {
    /// Warshall's transitive closure.
    fn of(count: usize, links: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut table = vec![vec![false; count]; count];
        for (from, to) in links {
            table[from][to] = true;
        }
        for middle in 0..count {
            let onward = table[middle].clone();
            for row in table.iter_mut().filter(|row| row[middle]) {
                for (cell, &is_reached) in row.iter_mut().zip(&onward) {
                    *cell |= is_reached;
                }
            }
        }
        Self(table)
    }

    fn leads(&self, from: usize, to: usize) -> bool {
        self.0[from][to]
    }

    fn is_or_leads(&self, from: usize, to: usize) -> bool {
        from == to || self.leads(from, to)
    }
}

impl<'a> Graph<'a> {
    fn new(passes: &'a [Pass]) -> Self {
        let mut edges = Vec::new();
        for (reader, pass) in passes.iter().enumerate() {
            for read in &pass.reads {
                let writer = passes.iter().position(|p| p.writes.contains(&read.name));
                edges.extend(writer.map(|writer| Edge {
                    reader,
                    writer,
                    kind: read.kind,
                }));
            }
        }
        // Passes repeat together if they repeat alike, and a cycle or a `previous_` ties them.
        let mut ties = Vec::new();
        for edge in &edges {
            let repeat = passes[edge.reader].repeat;
            if repeat != Repeat::ONCE && repeat == passes[edge.writer].repeat {
                ties.push((edge.reader, edge.writer));
                if edge.kind == ReadKind::Previous {
                    ties.push((edge.writer, edge.reader));
                }
            }
        }
        let tied = Reach::of(passes.len(), ties.into_iter());
        let leader_of = |pass| {
            let is_partner = |&other: &usize| tied.leads(pass, other) && tied.leads(other, pass);
            (0..pass).find(is_partner).unwrap_or(pass)
        };
        let leaders: Vec<usize> = (0..passes.len()).map(leader_of).collect();
        let between_groups = edges
            .iter()
            .map(|edge| (leaders[edge.reader], leaders[edge.writer]))
            .filter(|(reader, writer)| reader != writer);
        Self {
            reach: Reach::of(passes.len(), between_groups),
            passes,
            edges,
            leaders,
        }
    }

    /// The rounds of an iterated pass mean nothing to a pass that does not share them.
    fn check_histories(&self) -> Loaded<()> {
        for edge in self.edges.iter().filter(|e| e.kind == ReadKind::Previous) {
            let (reader, writer) = (&self.passes[edge.reader], &self.passes[edge.writer]);
            let is_iterated = reader.repeat.restarts() || writer.repeat.restarts();
            if is_iterated && reader.repeat != writer.repeat {
                return refuse(
                    &reader.place,
                    format!(
                        "`{0}` reads `{PREVIOUS}{1}`, so `{0}` and `{1}` iterate together: give both the same `iterations`",
                        reader.name, writer.name
                    ),
                );
            }
        }
        Ok(())
    }

    /// The passes in the order to run them, with each group's side by side.
    fn sorted(&self) -> Loaded<Vec<usize>> {
        let all = 0..self.passes.len();
        let is_current = |edge: &&Edge| edge.kind != ReadKind::Previous;
        let within_frame = self.edges.iter().filter(is_current);
        let passes = self.sort(all, Vec::from_iter(within_frame.map(Edge::link)), "")?;

        let between_groups = |edge: &Edge| {
            let (reader, writer) = (self.leaders[edge.reader], self.leaders[edge.writer]);
            (reader != writer).then_some((reader, writer))
        };
        let mut links = Vec::from_iter(
            self.edges
                .iter()
                .filter(is_current)
                .filter_map(between_groups),
        );
        // `previous_` means "before the latest run". For a pass of one run that is the same all
        // through a frame. For any other, the reader goes second unless the writer waits for it.
        let repeats =
            |edge: &&Edge| !is_current(edge) && self.passes[edge.writer].repeat.rounds() > 1;
        for (reader, writer) in self.edges.iter().filter(repeats).filter_map(between_groups) {
            if !links.contains(&(reader, writer)) && !leads(&links, writer, reader) {
                links.push((reader, writer));
            }
        }
        let leaders = passes.iter().map(|&pass| self.leaders[pass]);
        let advice = ", or give them all the same `steps` or `iterations`";
        let leaders = self.sort(leaders, links, advice)?;
        let mut sorted = passes;
        sorted.sort_by_key(|&pass| leaders.iter().position(|&each| each == self.leaders[pass]));
        Ok(sorted)
    }

    /// A depth-first walk, which puts each pass after those that it links to.
    fn sort(
        &self,
        passes: impl Iterator<Item = usize>,
        links: Vec<(usize, usize)>,
        advice: &str,
    ) -> Loaded<Vec<usize>> {
        let mut sorted = Vec::new();
        for first in passes {
            // The passes that are waiting, each for the next.
            let mut path = vec![first];
            while let Some(&pass) = path.last().filter(|_| !sorted.contains(&first)) {
                let mut awaited = links.iter().filter(|(reader, _)| *reader == pass);
                let Some(&(_, next)) = awaited.find(|(_, writer)| !sorted.contains(writer)) else {
                    sorted.extend(path.pop());
                    continue;
                };
                if let Some(start) = path.iter().position(|&waiting| waiting == next) {
                    return self.refuse_cycle(&path[start..], advice);
                }
                path.push(next);
            }
        }
        Ok(sorted)
    }

    fn refuse_cycle<T>(&self, cycle: &[usize], advice: &str) -> Loaded<T> {
        let chain = Vec::from_iter(cycle.iter().map(|&pass| self.passes[pass].name.as_str()));
        let first = &self.passes[cycle[0]];
        refuse(
            &first.place,
            format!(
                "these read each other in a cycle: {} → {1}. Read `{PREVIOUS}{2}` for the contents of the run before{advice}",
                chain.join(" → "),
                first.name,
                first.writes[0],
            ),
        )
    }

    /// `earlier` has the cadence of each pass that comes before these.
    fn cadence(
        &self,
        members: &[usize],
        influences: &[Influences],
        earlier: &[Cadence],
    ) -> Loaded<Cadence> {
        let leader = self.leaders[members[0]];
        let pass = &self.passes[leader];
        let restarts = pass.repeat.restarts();
        let has = |influence: fn(&Influences) -> bool| {
            members.iter().any(|&member| influence(&influences[member]))
        };
        let has_history = !restarts
            && self.edges.iter().any(|edge| {
                let is_ours = members.contains(&edge.reader) || members.contains(&edge.writer);
                is_ours && edge.kind == ReadKind::Previous
            });
        let remembers = self.remembers(leader, influences);

        // The host makes a mesh, so it cannot follow a frame. It is made again as the clock moves.
        let is_read_back = self.is_read_back(leader, influences);
        if is_read_back && (remembers || has_history || has(|each| each.view)) {
            return refuse(
                &pass.place,
                format!(
                    "`{}` is behind a mesh, instances or a ground, which the host reads, so it must be a bake: it cannot remember earlier frames, or follow the camera, the pointer or the picture's size. For a number of rounds, use `iterations`",
                    pass.name
                ),
            );
        }
        let reads_each_frame = self.edges.iter().any(|edge| {
            members.contains(&edge.reader) && earlier[edge.writer] != Cadence::OnChange
        });
        let follows_frame = has_history
            || reads_each_frame
            || has(|each| each.clock || each.view)
            || (has(|each| each.is_drawn) && !restarts);
        Ok(match (remembers, follows_frame && !is_read_back) {
            (true, _) => Cadence::EveryStep,
            (false, true) => Cadence::EveryDraw,
            (false, false) => Cadence::OnChange,
        })
    }

    /// Whether the group of `leader` depends on what it made in earlier frames.
    fn remembers(&self, leader: usize, influences: &[Influences]) -> bool {
        let is_member = |pass: usize| self.leaders[pass] == leader;
        let loads = (0..influences.len()).any(|it| is_member(it) && influences[it].own_contents);
        // The source of a mesh may use its own texels as scratch, and still be a bake.
        let reads_itself = (loads && !self.is_read_back(leader, influences))
            || (self.edges.iter()).any(|edge| is_member(edge.reader) && is_member(edge.writer));
        self.reach.leads(leader, leader) || (reads_itself && !self.passes[leader].repeat.restarts())
    }

    /// Whether a mesh is made from the group of `leader`, or from one that reads it.
    fn is_read_back(&self, leader: usize, influences: &[Influences]) -> bool {
        (0..influences.len()).any(|other| {
            influences[other].is_read_back && self.reach.is_or_leads(self.leaders[other], leader)
        })
    }

    fn feeds_history(&self, pass: usize, influences: &[Influences]) -> bool {
        let is_kept = |other: usize| {
            let is_read_later = self.edges.iter().any(|edge| {
                let restarts = self.passes[other].repeat.restarts();
                edge.writer == other && edge.kind == ReadKind::Previous && !restarts
            });
            is_read_later || self.remembers(self.leaders[other], influences)
        };
        (0..self.passes.len()).any(|other| {
            self.reach
                .is_or_leads(self.leaders[other], self.leaders[pass])
                && is_kept(other)
        })
    }
}

/// Whether a chain of `links` leads from one pass to another.
fn leads(links: &[(usize, usize)], from: usize, to: usize) -> bool {
    let mut reached = IndexSet::from([from]);
    let mut visited = 0;
    while let Some(&pass) = reached.get_index(visited) {
        let onward = links.iter().filter(|(reader, _)| *reader == pass);
        reached.extend(onward.map(|&(_, writer)| writer));
        visited += 1;
    }
    reached.contains(&to)
}

impl Edge {
    fn link(&self) -> (usize, usize) {
        (self.reader, self.writer)
    }
}
