//! Whether the CPU, the GPU or presentation sets the frame rate.

use std::fmt;

use serde::Serialize;

use super::Wait;
use super::frame::Frame;
use super::series::mean;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Limit {
    Cpu,
    Gpu,
    Presentation,
}

/// The stage that takes the most of a mean frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    pub limit: Limit,
    limit_time: f64,
    frame_time: f64,
}

impl Verdict {
    pub fn of(frames: &[&Frame], is_presented: bool) -> Option<Self> {
        let mean_of =
            |value: fn(&Frame) -> Option<f64>| mean(frames.iter().copied().filter_map(value));
        let frame_time = mean_of(|frame| frame.duration)?;
        let cpu = mean_of(|frame| frame.cpu)?;
        // Without timestamps, the fence is the only sign of the GPU's work.
        let gpu = mean_of(Frame::gpu).or(mean_of(|frame| Some(frame.waited_for(Wait::Fence))))?;
        // Where the host blocks says little: one driver waits for the GPU inside present, another
        // for the display at the fence. So presentation gets the waiting that the GPU cannot explain.
        let presentation = if is_presented {
            mean_of(Frame::wait)? - gpu
        } else {
            0.0
        };

        let stages = [
            (Limit::Presentation, presentation),
            (Limit::Gpu, gpu),
            (Limit::Cpu, cpu),
        ];
        let (limit, limit_time) = stages.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self {
            limit,
            limit_time,
            frame_time,
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = match self.limit {
            Limit::Cpu => "The CPU",
            Limit::Gpu => "The GPU",
            Limit::Presentation => "Presentation",
        };
        let Self {
            limit_time,
            frame_time,
            ..
        } = self;
        write!(
            f,
            "{stage} is the limit: it takes {limit_time:.3} ms, and a frame {frame_time:.3} ms."
        )
    }
}

#[cfg(test)]
mod tests {
    use super::super::FrameId;
    use super::*;

    /// The limit of a 10 ms frame that waits for `kind` whenever the host is not working.
    fn limit(cpu: f64, gpu: Option<f64>, kind: Wait, is_presented: bool) -> Limit {
        let mut frame = Frame::new(FrameId(0), 0.0);
        frame.duration = Some(10.0);
        frame.cpu = Some(cpu);
        frame.waits.add(kind, 0.0, 10.0 - cpu);
        frame.submissions.total = gpu;
        Verdict::of(&[&frame], is_presented).unwrap().limit
    }

    #[test]
    fn the_busiest_stage_is_the_limit_wherever_the_host_blocks() {
        for kind in [Wait::Fence, Wait::Acquire, Wait::Present] {
            assert_eq!(limit(9.0, Some(2.0), kind, true), Limit::Cpu);
            assert_eq!(limit(1.0, Some(9.0), kind, true), Limit::Gpu);
            assert_eq!(limit(1.0, Some(2.0), kind, true), Limit::Presentation);
        }
    }

    #[test]
    fn presentation_cannot_limit_a_headless_run() {
        assert_eq!(limit(1.0, Some(2.0), Wait::Fence, false), Limit::Gpu);
    }

    #[test]
    fn without_timestamps_the_waits_decide() {
        assert_eq!(limit(1.0, None, Wait::Fence, true), Limit::Gpu);
        assert_eq!(limit(1.0, None, Wait::Acquire, true), Limit::Presentation);
    }
}
