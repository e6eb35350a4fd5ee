//! Live timings: the same series as `vkmarble profile` reports.

use egui::{Color32, Grid, Label, Rect, RichText, Sense, Ui, pos2, vec2};

use super::layout::panel;
use crate::app::stopwatch::Stopwatch;
use crate::profile::{Recorder, Series, SeriesName};

/// One frame a point.
const GRAPH_FRAMES: usize = 96;
const GRAPH_HEIGHT: f32 = 18.0;

const HOST_COLOR: Color32 = Color32::from_rgb(110, 170, 240);
const GPU_COLOR: Color32 = Color32::from_rgb(240, 170, 90);

/// The scene's GPU time, with what it was before the last reload.
pub fn before_and_after(ui: &mut Ui, stopwatch: &Stopwatch) {
    let text = match (stopwatch.before, stopwatch.now()) {
        (None, None) => "GPU: not timed".to_owned(),
        (None, Some(now)) => format!("GPU {now:.2} ms"),
        (Some(before), None) => format!("GPU {before:.2} ms before the reload"),
        (Some(before), Some(now)) => format!(
            "GPU {now:.2} ms, was {before:.2} ({:+.0}%)",
            (now / before - 1.0) * 100.0
        ),
    };
    ui.label(RichText::new(text).color(GPU_COLOR))
        .on_hover_text("The median of a few frames. To learn whether a difference is real, run `vkmarble profile --against`.");
}

/// A panel with nothing but the graphs.
pub fn graphs_alone(ui: &mut Ui, recorder: &Recorder) {
    panel(ui, "Timings", |ui| show(ui, recorder));
}

pub fn show(ui: &mut Ui, recorder: &Recorder) {
    Grid::new("graphs")
        .min_col_width(34.0)
        .max_col_width(76.0)
        .spacing([7.0, 3.0])
        .show(ui, |ui| {
            for heading in ["ms", "", "p50", "p99"] {
                ui.weak(heading);
            }
            ui.end_row();
            for series in recorder.latest_series(GRAPH_FRAMES) {
                ui.add(Label::new(series.name.to_string()).truncate());
                match series.summary() {
                    Some(summary) => {
                        bars(ui, &series, summary.max);
                        ui.label(format!("{:.2}", summary.p50));
                        ui.label(format!("{:.2}", summary.p99));
                    }
                    None => drop(ui.weak("missing")),
                }
                ui.end_row();
            }
        });
}

fn bars(ui: &mut Ui, series: &Series, highest: f64) {
    let (area, _) = ui.allocate_exact_size(vec2(GRAPH_FRAMES as f32, GRAPH_HEIGHT), Sense::hover());
    let color = if matches!(series.name, SeriesName::Gpu | SeriesName::Span(_)) {
        GPU_COLOR
    } else {
        HOST_COLOR
    };
    ui.painter()
        .rect_filled(area, 0.0, ui.visuals().extreme_bg_color);
    for (age, value) in series.values.iter().rev().enumerate() {
        let Some(value) = value.filter(|&value| value > 0.0) else {
            continue;
        };
        let (right, height) = (
            area.right() - age as f32,
            (value / highest) as f32 * GRAPH_HEIGHT,
        );
        ui.painter().rect_filled(
            Rect::from_min_max(
                pos2(right - 1.0, area.bottom() - height),
                pos2(right, area.bottom()),
            ),
            0.0,
            color,
        );
    }
}
