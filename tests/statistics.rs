//! The error rates of the comparison, on seeded synthetic series. `--nocapture` prints them.

use fastrand::Rng;
use vkmarble::profile::{MIN_COMPARED_FRAMES, Ratio, Side, TooFewFrames, compare, side_of};

/// What disturbs a frame's time. Sizes are in natural logarithms, so 0.05 is about 5%.
#[derive(Clone, Copy, Default)]
struct Noise {
    /// The deviation of independent jitter.
    jitter: f64,
    /// The deviation of an AR(1) process, in which a frame keeps 0.9 of the last one's value.
    wander: f64,
    /// The chance that a frame is stretched by a Pareto factor.
    spike_chance: f64,
    /// The chance that another process starts to share the cores, for about 15 frames.
    burst_chance: f64,
    /// The change from the first frame to the last.
    drift: f64,
    /// The cost of a chore that recurs every 2 to 12 frames.
    periodic: f64,
    /// The cost of cold caches, in a frame that follows the other scene.
    switch_cost: f64,
}

fn machines() -> [(&'static str, Noise); 8] {
    let quiet = Noise {
        jitter: 0.05,
        ..Noise::default()
    };
    let everything = Noise {
        wander: 0.1,
        spike_chance: 0.05,
        burst_chance: 0.02,
        drift: 0.3,
        periodic: 0.03,
        switch_cost: 0.03,
        ..quiet
    };
    [
        (
            "jitter",
            Noise {
                jitter: 0.1,
                ..quiet
            },
        ),
        (
            "AR(1)",
            Noise {
                wander: 0.2,
                ..quiet
            },
        ),
        (
            "spikes",
            Noise {
                spike_chance: 0.1,
                ..quiet
            },
        ),
        (
            "bursts",
            Noise {
                burst_chance: 0.03,
                ..quiet
            },
        ),
        (
            "drift",
            Noise {
                drift: 1.0,
                ..quiet
            },
        ),
        (
            "periodic",
            Noise {
                periodic: 0.1,
                ..quiet
            },
        ),
        (
            "switching",
            Noise {
                switch_cost: 0.1,
                ..quiet
            },
        ),
        ("everything", everything),
    ]
}

/// A standard normal value, by the method of Box and Muller.
fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

fn gpu_times(noise: Noise, frames: usize, ratio: f64, random: &mut Rng) -> Vec<f64> {
    const MEMORY: f64 = 0.9;
    let mut wander = normal(random);
    let mut in_burst = false;
    let period = random.usize(2..=12);
    let phase = random.usize(..period);
    let when = |condition: bool, size: f64| if condition { size } else { 0.0 };
    (0..frames)
        .map(|frame| {
            wander = MEMORY * wander + (1.0 - MEMORY * MEMORY).sqrt() * normal(random);
            in_burst ^= random.f64()
                < if in_burst {
                    1.0 / 15.0
                } else {
                    noise.burst_chance
                };
            let switched = side_of(frame) != side_of(frame.saturating_sub(1));
            let log = noise.jitter * normal(random)
                + noise.wander * wander
                + when(
                    random.f64() < noise.spike_chance,
                    -(1.0 - random.f64()).ln() / 1.5,
                )
                + when(in_burst, 0.6 + 0.1 * normal(random))
                + noise.drift * frame as f64 / frames as f64
                + when(frame % period == phase, noise.periodic)
                + when(switched, noise.switch_cost)
                + when(side_of(frame) == Side::Scene, ratio.ln());
            10.0 * log.exp()
        })
        .collect()
}

/// The share of `runs` comparisons of which `holds` is true.
fn share(
    runs: usize,
    noise: Noise,
    frames: usize,
    ratio: f64,
    holds: impl Fn(Ratio) -> bool,
) -> f64 {
    let mut random = Rng::with_seed(7);
    let results =
        (0..runs).map(|_| compare(&gpu_times(noise, frames, ratio, &mut random)).unwrap());
    results.filter(|&result| holds(result)).count() as f64 / runs as f64
}

#[test]
fn a_scene_against_itself_seldom_differs() {
    for (name, noise) in machines() {
        for frames in [MIN_COMPARED_FRAMES, 100, 400] {
            let claimed = share(1000, noise, frames, 1.0, |result| result.is_difference());
            println!("false claims, {name}, {frames} frames: {claimed}");
            assert!(claimed <= 0.05, "{name}, {frames} frames: {claimed}");
        }
    }
}

#[test]
fn a_tenth_more_or_less_is_found() {
    for (name, noise) in machines() {
        for frames in [100, 200, 400] {
            let slower = share(400, noise, frames, 1.1, |result| result.low > 1.0);
            let faster = share(400, noise, frames, 0.9, |result| result.high < 1.0);
            println!("found, {name}, {frames} frames: {slower} slower, {faster} faster");
            assert!(
                slower.min(faster) >= 0.9,
                "{name}, {frames} frames: {slower}, {faster}"
            );
        }
    }
}

#[test]
fn a_long_run_gives_a_narrow_interval_round_the_truth() {
    let [.., (_, everything)] = machines();
    for truth in [1.0, 1.1, 4.0] {
        let is_sharp = |Ratio { low, high, .. }| (low..high).contains(&truth) && high / low < 1.02;
        assert!(
            share(20, everything, 30_000, truth, is_sharp) >= 0.95,
            "{truth}"
        );
    }
}

#[test]
fn a_ratio_that_itself_wanders_widens_the_interval() {
    let mut random = Rng::with_seed(7);
    let mut claims = 0;
    for _ in 0..200 {
        // As in an animation, the scene is dearer or cheaper for 40 frames at a time.
        let levels: Vec<f64> = (0..100)
            .map(|_| (0.2 * normal(&mut random)).exp())
            .collect();
        let time = |frame| match side_of(frame) {
            Side::Scene => levels[frame / 40],
            Side::Other => 1.0,
        };
        let times: Vec<f64> = (0..4000).map(time).collect();
        claims += usize::from(compare(&times).unwrap().is_difference());
    }
    assert!(claims <= 10, "{claims} of 200");
}

#[test]
fn rounds_with_a_missing_time_are_left_out() {
    let mut times = gpu_times(
        Noise::default(),
        MIN_COMPARED_FRAMES + 5,
        2.0,
        &mut Rng::with_seed(7),
    );
    times[1] = f64::NAN;
    assert!((compare(&times).unwrap().ratio - 2.0).abs() < 1e-12);

    times[6] = 0.0;
    let usable = MIN_COMPARED_FRAMES - 4;
    assert_eq!(compare(&times), Err(TooFewFrames { usable }));
    assert_eq!(compare(&[]), Err(TooFewFrames { usable: 0 }));
}
