//! The report as text.

use std::fmt::{self, Display, Formatter};

use super::histogram::Histogram;
use super::report::FrameRate;
use super::series::Sorted;
use super::{
    Against, Basis, Invocations, PictureDifference, Ratio, Report, Series, Summary,
    ValidationCounts, milliseconds,
};
use crate::plural::counted;

const MEBIBYTE: f64 = (1 << 20) as f64;
const MISSING: &str = "missing";

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.heading(f)?;
        self.timings(f)?;
        self.histogram(f)?;
        self.costs(f)?;
        self.totals(f)?;
        self.notes(f)?;
        self.conclusions(f)
    }
}

impl Report<'_> {
    fn heading(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let setup = &self.setup;
        let [width, height] = setup.size;
        let output = match &setup.present_mode {
            Some(mode) => format!("in a window ({mode})"),
            None => "headless".to_owned(),
        };
        let frames = counted(self.recorder.len() as u64, "frame");
        let samples = counted(setup.samples.into(), "sample");
        writeln!(
            f,
            "{}: {frames} at {width}×{height}, {samples}, {output}",
            printable(&setup.scene)
        )?;
        writeln!(
            f,
            "{}, driver {}",
            printable(&setup.device.name),
            printable(&setup.device.driver)
        )
    }

    fn timings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let row = |series: &Series| (printable(&series.name.to_string()), series.summary());
        let scene: Vec<_> = self.scene.series.iter().map(row).collect();
        let other: Vec<_> = self.other.gpu_series().map(row).collect();
        let width = widest(scene.iter().chain(&other).map(|(name, _)| name));

        let Some(against) = &self.against else {
            return table(f, "Times in ms", &scene, width);
        };
        let title = |name, frames| format!("Times in ms of {}, {frames} frames", printable(name));
        table(
            f,
            &title(&self.setup.scene, self.scene.frames),
            &scene,
            width,
        )?;
        table(f, &title(&against.other, self.other.frames), &other, width)
    }

    fn histogram(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self
            .scene
            .frame_times()
            .and_then(|series| Sorted::new(series.measured()))
        {
            Some(times) => write!(
                f,
                "\nFrames by their time in ms\n{}",
                Histogram::new(&times)
            ),
            None => Ok(()),
        }
    }

    fn costs(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let costs = &self.setup.costs;
        if !costs.is_empty() {
            writeln!(f, "\nOne-off costs in ms")?;
        }
        let labels: Vec<String> = costs
            .iter()
            .map(|cost| format!("{} {}", cost.kind.label(), printable(&cost.name)))
            .collect();
        let width = widest(&labels);
        for (label, cost) in labels.iter().zip(costs) {
            writeln!(f, "  {label:<width$} {:>9.1}", milliseconds(cost.duration))?;
        }
        Ok(())
    }

    fn totals(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rate = self.scene.frame_rate().map(
            |FrameRate {
                 mean,
                 one_percent_low,
             }| { format!("{mean:.1} frames a second, 1% low {one_percent_low:.1}") },
        );
        let invocations = self
            .setup
            .invocations
            .map(|Invocations { vertex, fragment }| {
                format!("{vertex} vertex and {fragment} fragment, a frame")
            });
        let memory = self.setup.gpu_memory;
        let [used, reserved] = [memory.used, memory.reserved].map(|bytes| bytes as f64 / MEBIBYTE);
        writeln!(f, "\nFrame rate   {}", rate.as_deref().unwrap_or(MISSING))?;
        writeln!(
            f,
            "Invocations  {}",
            invocations.as_deref().unwrap_or(MISSING)
        )?;
        writeln!(
            f,
            "GPU memory   {used:.1} MiB used, {reserved:.1} MiB reserved\n"
        )
    }

    fn notes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let device = &self.setup.device;
        if device.is_software {
            writeln!(
                f,
                "Note: this is a software device, so its GPU times are spent on the CPU."
            )?;
        }
        if device.is_lavapipe() && self.setup.invocations.is_some() {
            writeln!(
                f,
                "Note: lavapipe's fragment count is inflated; compare it only with itself."
            )?;
        }
        if let ValidationCounts {
            enabled: true,
            errors,
            warnings,
        } = self.setup.validation
        {
            let (errors, warnings) = (counted(errors, "error"), counted(warnings, "warning"));
            writeln!(
                f,
                "Note: validation was on ({errors}, {warnings}), and the layer inflates cpu."
            )?;
        }
        if self.against.is_some() {
            writeln!(
                f,
                "Note: the scenes took turns, so each frame was finished before the next began."
            )?;
        }
        Ok(())
    }

    fn conclusions(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(verdict) = &self.verdict {
            writeln!(f, "{verdict}")?;
        }
        let Some(Against {
            other,
            basis,
            ratio,
            pictures,
            ..
        }) = &self.against
        else {
            return Ok(());
        };
        let (scene, other) = (printable(&self.setup.scene), printable(other));
        let basis = match basis {
            Basis::Gpu => "GPU",
            Basis::Frame => "Frame",
        };
        writeln!(f, "\n{basis} time of {scene} over {other}: {ratio}")?;
        let percent = (ratio.ratio - 1.0).abs() * 100.0;
        if !ratio.is_difference() {
            writeln!(
                f,
                "There is no difference that this run can tell from noise."
            )?;
        } else if ratio.ratio < 1.0 {
            writeln!(f, "{scene} is faster: it takes {percent:.1}% less time.")?;
        } else {
            writeln!(f, "{scene} is slower: it takes {percent:.1}% more time.")?;
        }
        writeln!(f, "{pictures}")
    }
}

impl Display for Ratio {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { ratio, low, high } = self;
        write!(f, "{ratio:.3} (95% interval {low:.3} to {high:.3})")
    }
}

impl Display for PictureDifference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.is_identical() {
            return f.write_str("The pictures are identical.");
        }
        let Self {
            mean_levels,
            max_levels,
            differing_share,
        } = self;
        let percent = differing_share * 100.0;
        write!(
            f,
            "The pictures differ in {percent:.2}% of pixels: mean {mean_levels:.2}, max {max_levels} of 255 levels."
        )
    }
}

fn table(
    f: &mut Formatter<'_>,
    title: &str,
    rows: &[(String, Option<Summary>)],
    width: usize,
) -> fmt::Result {
    let headings = ["mean", "p50", "p95", "p99", "max"].map(|heading| format!(" {heading:>9}"));
    writeln!(f, "\n{title}\n  {:width$}{}", "", headings.concat())?;
    for (name, summary) in rows {
        let cells = match *summary {
            Some(Summary {
                mean,
                p50,
                p95,
                p99,
                max,
            }) => [mean, p50, p95, p99, max]
                .map(|ms| format!(" {ms:>9.3}"))
                .concat(),
            None => format!(" {MISSING:>9}"),
        };
        writeln!(f, "  {name:<width$}{cells}")?;
    }
    Ok(())
}

fn widest<'a>(labels: impl IntoIterator<Item = &'a String>) -> usize {
    labels
        .into_iter()
        .map(|label| label.chars().count())
        .fold(0, usize::max)
}

/// Spells out control characters, so that a name cannot break a line or command the terminal.
fn printable(text: &str) -> String {
    let spell = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::super::Recorder;
    use super::super::fixture::{self, AWKWARD_NAMES};

    #[test]
    fn it_has_every_part() {
        let text = fixture::compared(&fixture::run(200, &["marble"])).to_string();
        let parts = [
            "llvmpipe, driver Mesa",
            "gpu:marble",
            "p99",
            "█",
            "compile marble.frag",
            "1% low",
            "600 vertex",
            "3.0 MiB used",
            "software device",
            "fragment count is inflated",
            "0 errors, 2 warnings",
            "The GPU is the limit",
            "no difference",
            "pictures are identical",
        ];
        for part in parts {
            assert!(text.contains(part), "no {part:?} in\n{text}");
        }
    }

    #[test]
    fn names_cannot_command_the_terminal() {
        let text = fixture::report(&fixture::run(3, &AWKWARD_NAMES)).to_string();
        assert!(!text.contains('\x1b'));
        assert!(
            text.contains(r"gpu:two\nlines") && text.contains(r#"gpu:a,"b""#),
            "{text}"
        );
    }

    #[test]
    fn what_was_not_measured_is_missing() {
        for recorder in [fixture::run(3, &[]), Recorder::new(0)] {
            let text = fixture::report(&recorder).to_string();
            let is_missing = |line: &str| line.split_whitespace().eq(["gpu", "missing"]);
            assert!(text.lines().any(is_missing), "{text}");
        }
    }
}
