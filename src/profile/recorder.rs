//! A ring of the latest frames.

use std::collections::VecDeque;
use std::time::Instant;

use indexmap::IndexMap;

use super::frame::{Frame, SpanSlices};
use super::{FrameId, Series, SeriesName, Side, Span, Wait, milliseconds, side_of};

/// Collects frames. Once it has seen each span's name, recording allocates nothing.
#[derive(Debug)]
pub struct Recorder {
    capacity: usize,
    frames: VecDeque<Frame>,
    /// A column for each name, in which a frame's place is its id modulo the capacity.
    spans: IndexMap<String, Vec<SpanSlices>>,
    epoch: Option<Instant>,
    next: FrameId,
    first_since_clear: FrameId,
}

impl Recorder {
    /// A recorder that keeps the latest `capacity` frames, and at least one.
    pub fn new(capacity: usize) -> Self {
        let capacity = capacity.max(1);
        Self {
            capacity,
            frames: VecDeque::with_capacity(capacity),
            spans: IndexMap::new(),
            epoch: None,
            next: FrameId(0),
            first_since_clear: FrameId(0),
        }
    }

    /// Starts a frame, and closes the one before it.
    pub fn begin_frame(&mut self, now: Instant) -> FrameId {
        self.close(now);
        if self.frames.len() == self.capacity {
            self.frames.pop_front();
        }
        let id = self.next;
        self.next.0 += 1;
        for column in self.spans.values_mut() {
            column[id.0 % self.capacity] = SpanSlices::EMPTY;
        }
        let start = self.host_time(now);
        self.frames.push_back(Frame::new(id, start));
        id
    }

    /// Notes that the open frame was blocked between two instants.
    pub fn wait(&mut self, kind: Wait, from: Instant, to: Instant) {
        let (from, to) = (self.host_time(from), self.host_time(to));
        if let Some(frame) = self.open_frame() {
            let from = from.max(frame.start);
            frame.waits.add(kind, from, (to - from).max(0.0));
        }
    }

    /// Sets the open frame's `cpu`: the time since it began, less the waits so far.
    pub fn end_work(&mut self, now: Instant) {
        let now = self.host_time(now);
        if let Some(frame) = self.open_frame() {
            let waited = frame.waits.total.unwrap_or(0.0);
            frame.cpu = Some((now - frame.start - waited).max(0.0));
        }
    }

    /// Ends the open frame without starting another, so that idle time is not counted.
    pub fn close(&mut self, now: Instant) {
        let now = self.host_time(now);
        if let Some(frame) = self.open_frame() {
            frame.duration = Some(now - frame.start);
        }
    }

    /// Adds a finished submission to `frame`, unless that has left the ring.
    ///
    /// `start` and `duration` are in ms on the GPU's clock. A frame's submissions add up to its
    /// `gpu`, and its spans of one name add up to `gpu:NAME`.
    pub fn gpu_submission<'a>(
        &mut self,
        frame: FrameId,
        submitted: Instant,
        start: f64,
        duration: f64,
        spans: impl IntoIterator<Item = Span<'a>>,
    ) {
        let Some(position) = self.position(frame) else {
            return;
        };
        let submitted = self.host_time(submitted);
        let submissions = &mut self.frames[position].submissions;
        let submission = submissions.kept.len();
        submissions.add(submitted, start, duration);

        let place = frame.0 % self.capacity;
        for span in spans {
            self.column(span.name)[place].add(submission, span.start, span.duration);
        }
    }

    /// Forgets every frame. The next one is frame 0 of [`side_of`].
    pub fn clear(&mut self) {
        self.frames.clear();
        self.first_since_clear = self.next;
    }

    /// The number of frames held.
    pub fn len(&self) -> usize {
        self.frames.len()
    }

    /// Whether no frame is held.
    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    /// `frame`, `cpu`, `wait`, `gpu` and a series for each span, oldest frame first.
    pub fn series(&self) -> Vec<Series> {
        self.latest_series(self.frames.len())
    }

    /// The same for the last `count` frames alone.
    pub fn latest_series(&self, count: usize) -> Vec<Series> {
        self.series_of(self.frames.range(self.frames.len().saturating_sub(count)..))
    }

    /// The `gpu` time of every frame held, with NaN for a missing one, as [`super::compare`] takes it.
    pub fn gpu_times(&self) -> Vec<f64> {
        self.frames()
            .map(|frame| frame.gpu().unwrap_or(f64::NAN))
            .collect()
    }

    /// The same for `frame`.
    pub fn frame_times(&self) -> Vec<f64> {
        let frames = self.frames();
        frames.map(|it| it.duration.unwrap_or(f64::NAN)).collect()
    }

    pub(super) fn series_of<'a>(
        &self,
        frames: impl Iterator<Item = &'a Frame> + Clone,
    ) -> Vec<Series> {
        let series = |name, value: &dyn Fn(&Frame) -> Option<f64>| {
            Series::new(name, frames.clone().map(value))
        };
        let whole_frame = [
            series(SeriesName::Frame, &|frame| frame.duration),
            series(SeriesName::Cpu, &|frame| frame.cpu),
            series(SeriesName::Wait, &Frame::wait),
            series(SeriesName::Gpu, &Frame::gpu),
        ];
        // A span that none of the frames has belongs to a scene that is gone, or to the other side.
        let drawn = self.spans.iter().filter(|(_, column)| {
            let mut slices = frames.clone().map(|it| &column[it.id.0 % self.capacity]);
            slices.any(|it| it.total.is_some() || it.has_missing)
        });
        let spans = drawn.map(|(name, column)| {
            series(SeriesName::Span(name.clone()), &|frame| {
                column[frame.id.0 % self.capacity].total
            })
        });
        whole_frame.into_iter().chain(spans).collect()
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = &Frame> + Clone {
        self.frames.iter()
    }

    pub(super) fn spans_of(&self, frame: &Frame) -> impl Iterator<Item = (&str, &SpanSlices)> {
        let place = frame.id.0 % self.capacity;
        self.spans
            .iter()
            .map(move |(name, column)| (name.as_str(), &column[place]))
    }

    pub(super) fn side(&self, frame: &Frame) -> Side {
        side_of(frame.id.0 - self.first_since_clear.0)
    }

    /// From the first frame's start to the last closed frame's end.
    pub(super) fn wall_time(&self) -> Option<f64> {
        let mut latest_first = self.frames.iter().rev();
        let end = latest_first.find_map(|frame| Some(frame.start + frame.duration?))?;
        Some(end - self.frames.front()?.start)
    }

    fn host_time(&mut self, instant: Instant) -> f64 {
        milliseconds(instant.saturating_duration_since(*self.epoch.get_or_insert(instant)))
    }

    fn open_frame(&mut self) -> Option<&mut Frame> {
        self.frames
            .back_mut()
            .filter(|frame| frame.duration.is_none())
    }

    fn position(&self, frame: FrameId) -> Option<usize> {
        let position = frame.0.checked_sub(self.frames.front()?.id.0)?;
        (position < self.frames.len()).then_some(position)
    }

    fn column(&mut self, name: &str) -> &mut [SpanSlices] {
        // `entry` would need an owned name, and so an allocation, on every call.
        let index = self.spans.get_index_of(name).unwrap_or_else(|| {
            let column = vec![SpanSlices::EMPTY; self.capacity];
            self.spans.insert_full(name.to_owned(), column).0
        });
        &mut self.spans[index]
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{at, span};
    use super::*;

    fn values(recorder: &Recorder, name: &str) -> Option<Vec<Option<f64>>> {
        let mut all = recorder.series().into_iter();
        all.find(|series| series.name.to_string() == name)
            .map(|series| series.values)
    }

    #[test]
    fn cpu_leaves_out_the_waits_and_frame_leaves_out_idle_time() {
        let mut recorder = Recorder::new(4);
        recorder.begin_frame(at(0.0));
        recorder.wait(Wait::Fence, at(1.0), at(4.0));
        recorder.wait(Wait::Present, at(5.0), at(7.0));
        recorder.end_work(at(8.0));
        recorder.close(at(10.0));
        recorder.begin_frame(at(500.0));

        assert_eq!(values(&recorder, "frame").unwrap(), [Some(10.0), None]);
        assert_eq!(values(&recorder, "cpu").unwrap(), [Some(3.0), None]);
        assert_eq!(values(&recorder, "wait").unwrap(), [Some(5.0), None]);
        assert_eq!(values(&recorder, "gpu").unwrap(), [None, None]);
    }

    #[test]
    fn late_submissions_add_up_in_their_own_frame() {
        let mut recorder = Recorder::new(4);
        let frame = recorder.begin_frame(at(0.0));
        recorder.begin_frame(at(1.0));
        for start in [0.0, 2.0, 4.0, 6.0, 8.0] {
            recorder.gpu_submission(frame, at(0.5), start, 2.0, [span("a", start, 1.0)]);
        }
        assert_eq!(values(&recorder, "gpu").unwrap(), [Some(10.0), None]);
        assert_eq!(values(&recorder, "gpu:a").unwrap(), [Some(5.0), None]);
    }

    #[test]
    fn the_ring_forgets_old_frames_and_their_spans() {
        let mut recorder = Recorder::new(2);
        let old = recorder.begin_frame(at(0.0));
        recorder.gpu_submission(old, at(0.0), 0.0, 1.0, [span("a", 0.0, 1.0)]);
        recorder.begin_frame(at(1.0));
        recorder.begin_frame(at(2.0));
        recorder.gpu_submission(old, at(0.0), 0.0, 1.0, [span("a", 0.0, 1.0)]);

        assert_eq!(recorder.len(), 2);
        assert!(recorder.gpu_times().iter().all(|time| time.is_nan()));
        assert_eq!(values(&recorder, "gpu:a"), None);
    }

    #[test]
    fn results_of_the_warm_up_are_ignored() {
        let mut recorder = Recorder::new(4);
        let warm_up = recorder.begin_frame(at(0.0));
        recorder.clear();
        recorder.begin_frame(at(1.0));
        recorder.gpu_submission(warm_up, at(0.0), 0.0, 9.0, []);
        assert_eq!(values(&recorder, "gpu").unwrap(), [None]);
    }
}
