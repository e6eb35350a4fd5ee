//! Made-up runs for the unit tests.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::*;

pub const AWKWARD_NAMES: [&str; 4] = ["=1+1", "a,\"b\"", "two\nlines", "\x1b[2Jclear"];

/// An instant on a clock that the test controls.
pub fn at(ms: f64) -> Instant {
    static ZERO: LazyLock<Instant> = LazyLock::new(Instant::now);
    *ZERO + Duration::from_secs_f64(ms / 1e3)
}

pub fn span(name: &str, start: f64, duration: f64) -> Span<'_> {
    Span {
        name,
        start,
        duration,
    }
}

/// A run that the GPU limits. Without `draws`, it is of a device that has no queries.
pub fn run(frames: usize, draws: &[&str]) -> Recorder {
    let mut random = fastrand::Rng::with_seed(1);
    let mut recorder = Recorder::new(frames);
    let mut now = 0.0;
    for _ in 0..frames {
        let gpu = 8.0 + random.f64() + random.f64();
        let frame = recorder.begin_frame(at(now));
        recorder.wait(Wait::Fence, at(now + 0.1), at(now + 0.1 + gpu));
        recorder.end_work(at(now + 0.2 + gpu));
        if !draws.is_empty() {
            let (start, each) = (now + 1e7, gpu / draws.len() as f64);
            let spans = draws
                .iter()
                .enumerate()
                .map(|(index, name)| span(name, start + index as f64 * each, each));
            recorder.gpu_submission(frame, at(now + 0.1), start, gpu, spans);
        }
        now += gpu + 0.3;
    }
    recorder.close(at(now));
    recorder
}

pub fn report(recorder: &Recorder) -> Report<'_> {
    Report::new(setup(), recorder, None)
}

pub fn compared(recorder: &Recorder) -> Report<'_> {
    let against = Against {
        other: "copy".into(),
        basis: super::Basis::Gpu,
        ratio: Ratio {
            ratio: 1.01,
            low: 0.98,
            high: 1.04,
        },
        pictures: PictureDifference::default(),
        invocations: None,
    };
    Report::new(setup(), recorder, Some(against))
}

pub fn json(report: &Report) -> serde_json::Value {
    let mut bytes = Vec::new();
    report.write_json(&mut bytes).unwrap();
    serde_json::from_slice(&bytes).unwrap()
}

fn setup() -> Setup {
    Setup {
        scene: "marble".into(),
        device: DeviceInfo {
            name: "llvmpipe".into(),
            driver: "Mesa".into(),
            is_software: true,
        },
        size: [1280, 720],
        samples: 4,
        present_mode: None,
        validation: ValidationCounts {
            enabled: true,
            errors: 0,
            warnings: 2,
        },
        gpu_memory: GpuMemory {
            used: 3 << 20,
            reserved: 64 << 20,
        },
        invocations: Some(Invocations {
            vertex: 600,
            fragment: 90_000,
        }),
        costs: vec![Cost {
            kind: CostKind::Compile,
            name: "marble.frag".into(),
            duration: Duration::from_millis(12),
        }],
    }
}
