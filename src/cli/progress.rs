//! Progress on stderr. It shows only on a terminal, and clears itself when it is dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// For work of a known `length`.
pub fn bar(doing: &'static str, length: u64) -> ProgressBar {
    styled(
        ProgressBar::new(length),
        doing,
        "{msg} {bar:32} {percent}%, {eta} left",
    )
}

/// For work whose length is not known.
pub fn spinner(doing: &'static str) -> ProgressBar {
    let spinner = styled(
        ProgressBar::new_spinner(),
        doing,
        "{msg} {spinner} {elapsed}",
    );
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(250));
    }
    spinner
}

fn styled(bar: ProgressBar, doing: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    bar.with_style(style)
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear)
}
