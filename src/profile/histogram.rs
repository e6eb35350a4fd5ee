//! A histogram drawn in text.

use std::fmt;

use super::series::Sorted;

const MAX_BINS: f64 = 12.0;
/// A microsecond, the finest step that the table shows.
const MIN_BIN_WIDTH: f64 = 0.001;
const BAR_CELLS: usize = 40;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// Even bins over the bulk of the values. Outliers get a row at either end, so that one stall
/// does not squeeze all the other frames into a single bin.
pub(super) struct Histogram {
    rows: Vec<Row>,
}

struct Row {
    label: String,
    count: usize,
}

impl Histogram {
    pub fn new(sorted: &Sorted) -> Self {
        let (low, high) = bulk(sorted);
        let width = round_width(((high - low) / MAX_BINS).max(MIN_BIN_WIDTH));
        // The nudge keeps a value on an edge, such as 0.3 / 0.1, in the bin that starts there.
        let bin_of = |value: f64| (value / width + 1e-9).floor() as i64;
        let count_before = |bin| {
            sorted
                .values()
                .partition_point(|&value| bin_of(value) < bin)
        };
        let decimals = (-width.log10().floor()).max(0.0) as usize;
        let edge = |bin: i64| format!("{:.decimals$}", bin as f64 * width);

        let (first, end) = (bin_of(low), bin_of(high) + 1);
        let digits = edge(end).len();
        let bins = (first..end).map(|bin| Row {
            label: format!("{} – {:>digits$}", edge(bin), edge(bin + 1)),
            count: count_before(bin + 1) - count_before(bin),
        });
        let outliers = |label, count| (count > 0).then_some(Row { label, count });
        let below = outliers(format!("< {:>digits$}", edge(first)), count_before(first));
        let above = outliers(
            format!("≥ {}", edge(end)),
            sorted.values().len() - count_before(end),
        );
        Self {
            rows: below.into_iter().chain(bins).chain(above).collect(),
        }
    }
}

/// The least and greatest values within Tukey's outer fences.
fn bulk(sorted: &Sorted) -> (f64, f64) {
    let (lower, upper) = (sorted.percentile(25), sorted.percentile(75));
    let reach = 3.0 * (upper - lower);
    let fences = lower - reach..=upper + reach;
    let inside = sorted
        .values()
        .iter()
        .filter(|value| fences.contains(value));
    inside.fold((lower, upper), |(low, high), &value| {
        (low.min(value), high.max(value))
    })
}

/// Rounds up to 1, 2 or 5 times a power of ten.
fn round_width(width: f64) -> f64 {
    let decade = 10_f64.powf(width.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|step| step * decade);
    steps.find(|&step| step >= width).unwrap_or(10.0 * decade)
}

impl fmt::Display for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tallest = self.rows.iter().map(|row| row.count).fold(1, usize::max);
        let width = self
            .rows
            .iter()
            .map(|row| row.label.chars().count())
            .fold(0, usize::max);
        for Row { label, count } in &self.rows {
            // Rounding up keeps a lone frame visible.
            let eighths = (count * BAR_CELLS * 8).div_ceil(tallest);
            let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
            writeln!(f, "  {label:>width$} │{bar:<BAR_CELLS$} {count:>5}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(values: impl IntoIterator<Item = f64>) -> Vec<(String, usize)> {
        let histogram = Histogram::new(&Sorted::new(values.into_iter()).unwrap());
        histogram
            .rows
            .into_iter()
            .map(|row| (row.label, row.count))
            .collect()
    }

    #[test]
    fn outliers_do_not_flatten_the_rest() {
        let even = (0..100).map(|n| 5.0 + f64::from(n) / 100.0);
        let rows = rows(even.chain([0.1, 900.0]));
        assert_eq!(rows.len(), 12);
        assert_eq!(rows[0], ("< 5.0".into(), 1));
        assert_eq!(rows[1].0, "5.0 – 5.1");
        assert!(rows[1..11].iter().all(|row| row.1 == 10), "{rows:?}");
        assert_eq!(rows[11], ("≥ 6.0".into(), 1));
    }

    #[test]
    fn equal_values_fill_one_bin() {
        assert_eq!(rows([2.0; 5]), [("2.000 – 2.001".into(), 5)]);
    }
}
