//! The frames as CSV.

use std::io::{self, Write};

use super::Report;
use crate::output;

impl Report<'_> {
    /// Writes a row for each frame and a column for each series, in ms. A missing value is an
    /// empty cell. A comparison adds the column `scene`, which holds `scene` or `other`.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let series = self.recorder.series();
        // A draw's name always follows `gpu:`, so no cell can start like a formula.
        let mut header: Vec<String> = series
            .iter()
            .map(|series| series.name.to_string())
            .collect();
        header.extend(self.against.as_ref().map(|_| "scene".to_owned()));

        let mut writer = output::csv_writer(out, &header);
        writer.write_record(header)?;
        for (row, frame) in self.recorder.frames().enumerate() {
            let values = series.iter().map(|series| series.values[row]);
            let cells = values.map(|value| value.map_or_else(String::new, |ms| ms.to_string()));
            writer
                .write_record(cells.chain(self.side(frame).map(|side| side.name().to_owned())))?;
        }
        writer.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::super::fixture::{self, AWKWARD_NAMES};
    use super::*;

    type Row = HashMap<String, String>;

    fn text(report: &Report) -> String {
        let mut bytes = Vec::new();
        report.write_csv(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    fn rows(report: &Report) -> Vec<Row> {
        let text = text(report);
        csv::Reader::from_reader(text.as_bytes())
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    fn column(rows: &[Row], name: &str) -> Vec<f64> {
        rows.iter().map(|row| row[name].parse().unwrap()).collect()
    }

    #[test]
    fn percentiles_from_the_csv_equal_those_in_the_json() {
        let recorder = fixture::run(236, &AWKWARD_NAMES);
        for report in [fixture::report(&recorder), fixture::compared(&recorder)] {
            let mut rows = rows(&report);
            rows.retain(|row| row.get("scene").is_none_or(|side| side == "scene"));
            let json = fixture::json(&report);
            let timings = json["timings"].as_object().unwrap();
            assert_eq!(timings.len(), 4 + AWKWARD_NAMES.len());

            for (name, summary) in timings {
                let mut values = column(&rows, name);
                values.sort_by(f64::total_cmp);
                for (key, share) in [("p50", 0.5), ("p95", 0.95), ("p99", 0.99), ("max", 1.0)] {
                    let rank = (share * values.len() as f64).ceil() as usize;
                    assert_eq!(summary[key], values[rank - 1], "{key} of {name:?}");
                }
            }
        }
    }

    #[test]
    fn the_frames_add_up_to_the_wall_clock() {
        let recorder = fixture::run(200, &["marble"]);
        let report = fixture::report(&recorder);
        let total: f64 = column(&rows(&report), "frame").iter().sum();
        let wall = fixture::json(&report)["wall_ms"].as_f64().unwrap();
        assert!((total - wall).abs() < 1e-6, "{total} against {wall}");
    }

    #[test]
    fn a_missing_value_is_an_empty_cell() {
        assert_eq!(rows(&fixture::report(&fixture::run(1, &[])))[0]["gpu"], "");
    }

    #[test]
    fn a_semicolon_cannot_start_a_cell_in_a_spreadsheet() {
        let text = text(&fixture::report(&fixture::run(1, &["a;=1+1"])));
        assert!(text.contains(r#","gpu:a;=1+1""#), "{text}");
    }
}
