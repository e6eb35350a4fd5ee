//! Random graphs of passes that docs/passes.md allows.

use fastrand::Rng;

use super::model::*;

const FORMATS: [&str; 7] = [
    "r16f", "rgba16f", "r32f", "rg32f", "r32ui", "r32i", "rgba32ui",
];

pub fn graph(random: &mut Rng) -> Graph {
    let mut graph = Graph {
        resources: Vec::new(),
        loops: Vec::new(),
    };
    for _ in 0..random.usize(3..=6) {
        let repeat = match random.u32(0..5) {
            0 => Repeat::Iterations(random.u32(1..=3)),
            1 | 2 => Repeat::Steps(random.u32(2..=3)),
            _ => Repeat::Steps(1),
        };
        let count = if repeat != Repeat::Steps(1) && random.bool() {
            2
        } else {
            1
        };
        let passes = (0..count).map(|_| pass(random, &mut graph.resources, count == 1));
        graph.loops.push(Loop {
            passes: passes.collect(),
            repeat,
        });
    }
    for index in 0..graph.loops.len() {
        // This is what makes two passes take turns.
        let reader = random.usize(0..2);
        if let [first, second] = &graph.loops[index].passes[..] {
            let other = [second, first][reader].writes[0];
            add_read(&mut graph, [index, reader], other, true);
        }
    }
    for index in 0..graph.loops.len() {
        connect(random, &mut graph, index);
    }
    add_picture(random, &mut graph);
    graph
}

fn pass(random: &mut Rng, resources: &mut Vec<Resource>, may_skip: bool) -> Pass {
    let kind = match random.u32(0..6) {
        0 => Kind::Fragment,
        1 => Kind::Draws,
        2 => Kind::Scatter {
            invocations: 16 * random.u32(1..=3),
            clears: random.bool(),
        },
        _ => Kind::Compute {
            loads: random.u32(0..3) == 0,
            skips: may_skip && random.bool(),
        },
    };
    let scale = random
        .choice([None, None, None, Some(0.5), Some(1.0), Some(2.0)])
        .unwrap();
    let mut resource = Resource {
        format: None,
        size: match scale {
            Some(scale) => PICTURE_SIZE.map(|side| (side as f32 * scale) as u32),
            None => [random.u32(1..=9), random.u32(1..=6)],
        },
        scale,
        has_mip_levels: false,
    };
    let is_scatter = matches!(kind, Kind::Scatter { .. });
    let is_buffer = !matches!(kind, Kind::Fragment | Kind::Draws) && random.u32(0..3) == 0;
    if !is_buffer && !is_scatter && random.u32(0..4) == 0 {
        // The mean of 16 such numbers is exact.
        resource = Resource {
            format: Some("r32f"),
            size: [4, 4],
            scale: None,
            has_mip_levels: true,
        };
    }
    let is_draws = kind == Kind::Draws;
    let first = resources.len();
    for _ in 0..if is_draws { random.usize(1..=3) } else { 1 } {
        if !is_buffer && !resource.has_mip_levels {
            resource.format = if is_scatter {
                Some("r32ui")
            } else {
                random.choice(FORMATS)
            };
        }
        resources.push(resource);
    }
    let formulas = if is_draws { random.usize(1..=VIEWS) } else { 1 };
    Pass {
        kind,
        writes: (first..resources.len()).collect(),
        formulas: (0..formulas).map(|_| formula(random)).collect(),
    }
}

fn formula(random: &mut Rng) -> Formula {
    Formula {
        constant: random.u32(1..MODULUS),
        per_iteration: 11 * u32::from(random.u32(0..4) == 0),
        per_frame: 13 * u32::from(random.u32(0..5) == 0),
        reads: Vec::new(),
    }
}

/// Gives the passes of one loop their inputs.
fn connect(random: &mut Rng, graph: &mut Graph, index: usize) {
    for member in 0..graph.loops[index].passes.len() {
        let own = graph.loops[index].passes[member].writes[0];
        for _ in 0..random.usize(1..=4) {
            let resource = random.usize(..graph.resources.len());
            let has_it = |each: &Loop| each.writes().any(|it| it == resource);
            let writer = graph.loops.iter().position(has_it).unwrap();
            let [ours, theirs] = [index, writer].map(|it| graph.loops[it].repeat);
            let is_previous = resource >= own || random.u32(0..3) == 0;
            let is_allowed = match (ours, theirs) {
                _ if !is_previous || writer == index => true,
                (Repeat::Iterations(_), _) | (_, Repeat::Iterations(_)) => false,
                (_, Repeat::Steps(1)) => true,
                _ if ours == theirs => false,
                // A reader runs before a loop of several steps only if that waits for it.
                _ => writer < index || add_read(graph, [writer, 0], own, false),
            };
            if is_allowed {
                add_read(graph, [index, member], resource, is_previous);
            }
        }
    }
}

/// Says whether the pass had room for it.
fn add_read(
    graph: &mut Graph,
    [index, member]: [usize; 2],
    resource: usize,
    is_previous: bool,
) -> bool {
    let Graph { resources, loops } = graph;
    let is_buffer = |read: &&Read| resources[read.resource].format.is_none();
    let read = Read {
        resource,
        is_previous,
    };
    let formulas = &mut loops[index].passes[member].formulas;
    let reads = &formulas[0].reads;
    // A shader may have three buffers, and one may be its own.
    let is_full =
        reads.len() == 15 || is_buffer(&&read) && reads.iter().filter(is_buffer).count() == 2;
    if reads.contains(&read) || is_full {
        return reads.contains(&read);
    }
    formulas[0].reads.push(read);
    // Another view needs other passes.
    if resource.is_multiple_of(2) {
        formulas[1..].iter_mut().for_each(|it| it.reads.push(read));
    }
    true
}

fn add_picture(random: &mut Rng, graph: &mut Graph) {
    let picture = graph.resources.len();
    graph.resources.push(Resource {
        format: Some("picture"),
        size: PICTURE_SIZE,
        scale: None,
        has_mip_levels: false,
    });
    let index = graph.loops.len();
    graph.loops.push(Loop {
        passes: vec![Pass {
            kind: Kind::Draws,
            writes: vec![picture],
            formulas: (0..VIEWS).map(|_| formula(random)).collect(),
        }],
        repeat: Repeat::Steps(1),
    });
    for writer in (0..index).rev() {
        let has_past = matches!(graph.loops[writer].repeat, Repeat::Steps(_));
        for resource in Vec::from_iter(graph.loops[writer].writes()) {
            add_read(
                graph,
                [index, 0],
                resource,
                has_past && random.u32(0..5) == 0,
            );
        }
    }
}
