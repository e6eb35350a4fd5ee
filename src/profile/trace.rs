//! The frames in Chrome's Trace Event Format, which Perfetto opens.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::frame::{Frame, Slice};
use super::series::round_to_nanoseconds;
use super::{Report, Wait};

const PROCESS: u32 = 1;

/// A track is a thread to the format. Their ids avoid the process's, which marks a main thread.
#[derive(Clone, Copy)]
enum Track {
    Cpu = 2,
    Gpu = 3,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Trace {
    display_time_unit: &'static str,
    trace_events: Vec<Event>,
}

#[derive(Serialize)]
#[serde(tag = "ph")]
enum Event {
    #[serde(rename = "M")]
    Metadata {
        name: &'static str,
        pid: u32,
        tid: u32,
        args: Name,
    },
    #[serde(rename = "X")]
    Complete {
        name: String,
        pid: u32,
        tid: u32,
        ts: f64,
        dur: f64,
        args: Measured,
    },
}

#[derive(Serialize)]
struct Name {
    name: String,
}

#[derive(Serialize)]
struct Measured {
    frame: usize,
    /// The true duration, even if the slice was cut to fit.
    ms: f64,
}

/// The part of a track that is still free. A viewer drops slices that overlap without nesting,
/// and draws do overlap on a GPU, so each slice is cut to the room that is left.
struct Room {
    track: Track,
    start: f64,
    end: f64,
}

impl Room {
    fn whole(track: Track) -> Self {
        Self {
            track,
            start: 0.0,
            end: f64::INFINITY,
        }
    }

    /// Takes out a slice's time, and returns it as the room for that slice's children.
    fn take(&mut self, start: f64, duration: f64) -> Self {
        let end = (start + duration).clamp(self.start, self.end);
        let start = start.min(end).max(self.start);
        self.start = end;
        Self {
            track: self.track,
            start,
            end,
        }
    }

    fn event(&self, name: String, frame: usize, duration: f64) -> Event {
        let (start, end) = (microseconds(self.start), microseconds(self.end));
        let args = Measured {
            frame,
            ms: round_to_nanoseconds(duration),
        };
        Event::Complete {
            name,
            pid: PROCESS,
            tid: self.track as u32,
            ts: start,
            dur: end - start,
            args,
        }
    }
}

/// Eighths are exact in binary and in nanoseconds, so no reader's rounding can undo the nesting.
fn microseconds(ms: f64) -> f64 {
    (ms * 8000.0).round() / 8.0
}

/// A submission, and where to find its spans.
struct Submission<'a> {
    frame: &'a Frame,
    frame_number: usize,
    index: usize,
    slice: &'a Slice<f64>,
}

impl Report<'_> {
    /// Writes a CPU track of frames and their waits, and a GPU track of submissions and their spans.
    pub fn write_trace(&self, out: impl Write) -> io::Result<()> {
        let mut trace_events = self.track_names();
        trace_events.extend(self.cpu_events());
        trace_events.extend(self.gpu_events());
        let mut out = BufWriter::new(out);
        serde_json::to_writer(
            &mut out,
            &Trace {
                display_time_unit: "ms",
                trace_events,
            },
        )?;
        out.flush()
    }

    fn track_names(&self) -> Vec<Event> {
        let naming = |what, track: Track, name| Event::Metadata {
            name: what,
            pid: PROCESS,
            tid: track as u32,
            args: Name { name },
        };
        vec![
            naming(
                "process_name",
                Track::Cpu,
                format!("vkmarble {}", self.setup.scene),
            ),
            naming("thread_name", Track::Cpu, "CPU".to_owned()),
            naming("thread_name", Track::Gpu, "GPU".to_owned()),
        ]
    }

    fn cpu_events(&self) -> Vec<Event> {
        let mut events = Vec::new();
        let mut track = Room::whole(Track::Cpu);
        for (number, frame) in self.recorder.frames().enumerate() {
            let Some(duration) = frame.duration else {
                continue;
            };
            let mut room = track.take(frame.start, duration);
            events.push(room.event(self.with_side("frame", frame), number, duration));
            for wait in &frame.waits.kept {
                let name = match wait.tag {
                    Wait::Fence => "wait:fence",
                    Wait::Acquire => "wait:acquire",
                    Wait::Present => "wait:present",
                };
                let taken = room.take(wait.start, wait.duration);
                events.push(taken.event(name.to_owned(), number, wait.duration));
            }
        }
        events
    }

    fn gpu_events(&self) -> Vec<Event> {
        let mut events = Vec::new();
        let mut track = Room::whole(Track::Gpu);
        // The GPU's clock steps back when its counter wraps, and must then be aligned afresh.
        for unbroken in self
            .submissions()
            .chunk_by(|a, b| a.slice.start <= b.slice.start)
        {
            let offset = clock_offset(unbroken);
            for submission in unbroken {
                let &Submission {
                    frame,
                    frame_number,
                    slice,
                    ..
                } = submission;
                let mut room = track.take(slice.start + offset, slice.duration);
                events.push(room.event(self.with_side("gpu", frame), frame_number, slice.duration));
                for (name, span) in self.spans_in(submission) {
                    let taken = room.take(span.start + offset, span.duration);
                    events.push(taken.event(name.to_owned(), frame_number, span.duration));
                }
            }
        }
        events
    }

    /// In the order in which they were submitted.
    fn submissions(&self) -> Vec<Submission<'_>> {
        let mut submissions = Vec::new();
        for (frame_number, frame) in self.recorder.frames().enumerate() {
            for (index, slice) in frame.submissions.kept.iter().enumerate() {
                submissions.push(Submission {
                    frame,
                    frame_number,
                    index,
                    slice,
                });
            }
        }
        submissions.sort_by(|a, b| a.slice.tag.total_cmp(&b.slice.tag));
        submissions
    }

    /// In the order in which they started.
    fn spans_in(&self, submission: &Submission) -> Vec<(&str, Slice<usize>)> {
        let mut spans: Vec<_> = self
            .recorder
            .spans_of(submission.frame)
            .flat_map(|(name, slices)| slices.kept.iter().map(move |&span| (name, span)))
            .filter(|(_, span)| span.tag == submission.index)
            .collect();
        spans.sort_by(|(_, a), (_, b)| a.start.total_cmp(&b.start));
        spans
    }

    fn with_side(&self, name: &str, frame: &Frame) -> String {
        match self.side(frame) {
            Some(side) => format!("{name} ({})", side.name()),
            None => name.to_owned(),
        }
    }
}

/// From the GPU's clock to the host's: the least shift that starts no work before its submission.
fn clock_offset(submissions: &[Submission]) -> f64 {
    let shifts = submissions
        .iter()
        .map(|Submission { slice, .. }| slice.tag - slice.start);
    shifts.fold(f64::NEG_INFINITY, f64::max)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::super::Recorder;
    use super::super::fixture::{self, AWKWARD_NAMES, at, span};

    /// The name, start and end in ms of each slice on a track.
    fn slices(recorder: &Recorder, track_name: &str) -> Vec<(String, f64, f64)> {
        let mut bytes = Vec::new();
        fixture::report(recorder).write_trace(&mut bytes).unwrap();
        let trace: Value = serde_json::from_slice(&bytes).unwrap();
        let events = trace["traceEvents"].as_array().unwrap();
        let track = events
            .iter()
            .find(|event| event["args"]["name"] == track_name)
            .unwrap();
        let on_track = events
            .iter()
            .filter(|event| event["ph"] == "X" && event["tid"] == track["tid"]);
        on_track
            .map(|event| {
                let [start, duration] = ["ts", "dur"].map(|key| event[key].as_f64().unwrap());
                (
                    event["name"].as_str().unwrap().to_owned(),
                    start / 1e3,
                    (start + duration) / 1e3,
                )
            })
            .collect()
    }

    #[test]
    fn slices_nest_and_keep_their_names() {
        let recorder = fixture::run(50, &AWKWARD_NAMES);
        for (track, children) in [("CPU", &["wait:fence"][..]), ("GPU", &AWKWARD_NAMES)] {
            let slices = slices(&recorder, track);
            assert_eq!(slices.len(), 50 * (1 + children.len()));
            let mut free_from = 0.0;
            for family in slices.chunks(1 + children.len()) {
                let (_, start, end) = family[0];
                assert!(start >= free_from);
                free_from = start;
                for (child, name) in family[1..].iter().zip(children) {
                    assert_eq!(child.0, *name);
                    assert!(free_from <= child.1 && child.2 <= end);
                    free_from = child.2;
                }
                free_from = end;
            }
        }
    }

    #[test]
    fn overlapping_draws_are_cut_to_fit() {
        let mut recorder = Recorder::new(1);
        let frame = recorder.begin_frame(at(0.0));
        let spans = [span("b", 702.0, 9.0), span("a", 700.0, 3.0)];
        recorder.gpu_submission(frame, at(1.0), 700.0, 5.0, spans);
        let expected = [
            ("gpu".into(), 1.0, 6.0),
            ("a".into(), 1.0, 4.0),
            ("b".into(), 4.0, 6.0),
        ];
        assert_eq!(slices(&recorder, "GPU"), expected);
    }

    #[test]
    fn gpu_work_follows_its_submission_across_a_wrap_of_the_clock() {
        let mut recorder = Recorder::new(3);
        for (submitted, start) in [(0.0, 983.0), (10.0, 990.0), (20.0, 1.0)] {
            let frame = recorder.begin_frame(at(submitted));
            recorder.gpu_submission(frame, at(submitted), start, 2.0, []);
        }
        let starts: Vec<f64> = slices(&recorder, "GPU")
            .iter()
            .map(|slice| slice.1)
            .collect();
        assert_eq!(starts, [3.0, 10.0, 20.0]);
    }
}
