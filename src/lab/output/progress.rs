//! Progress on stderr: a bar with the time left on a terminal, sparse lines in a log.

use std::fmt::Display;
use std::io;
use std::time::{Duration, Instant};

use super::text::{duration, printable};
use super::{console, note, terminal};

const BAR_CELLS: u64 = 16;
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const FIRST_LOG_INTERVAL: Duration = Duration::from_secs(5);
const LONGEST_LOG_INTERVAL: Duration = Duration::from_secs(60);
const ERASE_LINE: &str = "\r\x1b[K";
/// With wrapping off, a narrow terminal clips the bar instead of scrolling with each redraw.
const WRAP_OFF: &str = "\x1b[?7l";
const WRAP_ON: &str = "\x1b[?7h";

/// Dropping it erases the bar, so drop it before printing results.
pub struct Progress {
    unit: String,
    total: Option<u64>,
    done: u64,
    done_earlier: u64,
    started: Instant,
    next_showing: Duration,
    terminal: bool,
}

impl Progress {
    /// `unit` is what is counted, such as "games". Without a `total` there is no bar and no estimate.
    pub fn new(unit: &str, total: impl Into<Option<u64>>) -> Progress {
        let terminal = terminal::obeys_escapes(&io::stderr());
        let next_showing = if terminal { Duration::ZERO } else { FIRST_LOG_INTERVAL };
        let (unit, total) = (unit.to_string(), total.into());
        Progress {
            unit,
            total,
            done: 0,
            done_earlier: 0,
            started: Instant::now(),
            next_showing,
            terminal,
        }
    }

    /// Leaves the work of an earlier run out of the speed estimate.
    pub fn resumed_at(mut self, done: u64) -> Progress {
        self.skip(done);
        self
    }

    /// Counts units that an earlier run has done.
    pub fn skip(&mut self, units: u64) {
        self.done += units;
        self.done_earlier += units;
    }

    /// For work whose size shows only as it goes.
    pub fn set_total(&mut self, total: Option<u64>) {
        self.total = total;
    }

    /// As [`Self::update`], for so many more units.
    pub fn advance(&mut self, units: u64, status: &str) {
        self.update(self.done + units, status);
    }

    /// Shows that `done` units are finished, with a short `status` after the count. Cheap to call often.
    pub fn update(&mut self, done: u64, status: &str) {
        self.done = done;
        let elapsed = self.started.elapsed();
        if elapsed < self.next_showing {
            return;
        }
        let line = self.line(done, elapsed, status);
        if self.terminal {
            self.next_showing = elapsed + REDRAW_INTERVAL;
            let (bar, line) = (self.bar(done), printable(&line));
            console::control(&format!("{ERASE_LINE}{WRAP_OFF}{bar}{line}{WRAP_ON}"));
        } else {
            self.next_showing = elapsed + elapsed.min(LONGEST_LOG_INTERVAL);
            note!("{line}");
        }
    }

    /// Prints a line that stays, above the bar.
    pub fn note(&mut self, line: &str) {
        self.erase();
        note!("{line}");
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = impl Display>) {
        warnings.into_iter().for_each(|warning| self.note(&format!("warning: {warning}")));
    }

    pub fn erase(&mut self) {
        if self.terminal {
            self.next_showing = Duration::ZERO;
            console::control(ERASE_LINE);
        }
    }

    fn bar(&self, done: u64) -> String {
        let Some(total) = self.total else { return String::new() };
        let filled = (done.saturating_mul(BAR_CELLS) / total.max(1)).min(BAR_CELLS);
        format!("[{:-<1$}] ", "#".repeat(filled as usize), BAR_CELLS as usize)
    }

    fn line(&self, done: u64, elapsed: Duration, status: &str) -> String {
        let total = self.total.map(|total| format!("/{total}")).unwrap_or_default();
        let time = match self.time_left(done, elapsed) {
            Some(left) => format!("ETA {}", duration(left)),
            None => duration(elapsed),
        };
        format!("{done}{total} {}  {time}  {status}", self.unit).trim_end().to_string()
    }

    fn time_left(&self, done: u64, elapsed: Duration) -> Option<Duration> {
        let left = self.total?.saturating_sub(done) as f64;
        Duration::try_from_secs_f64(
            elapsed.as_secs_f64() * left / done.saturating_sub(self.done_earlier) as f64,
        )
        .ok()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.erase();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_leaves_out_resumed_work() {
        let progress = Progress::new("games", 200).resumed_at(90);
        assert_eq!(
            progress.line(100, Duration::from_secs(19), "+3"),
            "100/200 games  ETA 3m10s  +3"
        );
        assert_eq!(progress.line(90, Duration::from_secs(1), ""), "90/200 games  1s");
        assert_eq!(progress.bar(100), "[########--------] ");
    }

    #[test]
    fn an_open_ended_run_shows_the_time_spent() {
        assert_eq!(
            Progress::new("games", None).line(7, Duration::from_secs(7800), ""),
            "7 games  2h10m"
        );
    }
}
