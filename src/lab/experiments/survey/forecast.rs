//! How long a command's games will take, going by those that it has played.

use std::time::{Duration, Instant};

use super::model::stage_of;

/// With fewer pairs for each row, the sizes of the effects are too vague for a rehearsal.
pub const PAIRS_BEFORE_REHEARSAL: u64 = 10;
/// Rehearsals may take this part of the time.
const REHEARSAL_SHARE: f64 = 0.05;
/// The first stage knows no large changes yet, so its games are lopsided, and shorter by this part.
const FIRST_STAGE_SAVING: f64 = 0.2;
/// A forecast is not given again for a smaller change than this.
const LEAST_NEWS: Duration = Duration::from_secs(2);

pub struct Forecast {
    pub started: Instant,
    pairs_before: u64,
    first_stage: u64,
    /// Fewer pairs would say little, since their lengths vary and the jobs all begin at once.
    least_pairs: u64,
    rehearsed: Option<u64>,
    rehearsing: Duration,
    announced: Option<Duration>,
}

impl Forecast {
    pub fn new(pairs_before: u64, limits: u64, jobs: usize) -> Self {
        Self {
            started: Instant::now(),
            pairs_before,
            first_stage: stage_of(0).end * limits,
            least_pairs: 24.max(6 * jobs as u64),
            rehearsed: None,
            rehearsing: Duration::ZERO,
            announced: None,
        }
    }

    /// The pairs of all limits that an error will take, and at least `due`. `rehearse` works that out
    /// anew, which is slow.
    pub fn pairs_for(&mut self, due: u64, rehearse: impl FnOnce() -> u64) -> u64 {
        let has_time = self.rehearsing <= self.started.elapsed().mul_f64(REHEARSAL_SHARE);
        if has_time || self.rehearsed < Some(due) {
            let start = Instant::now();
            let needed = rehearse();
            // A rehearsal has its luck, which the mean with the earlier ones evens out.
            self.rehearsed = Some(needed.midpoint(self.rehearsed.unwrap_or(needed)));
            self.rehearsing += start.elapsed();
        }
        self.rehearsed.unwrap_or(0).max(due)
    }

    /// The command's games and their time, when first known and whenever that has moved by a fifth.
    pub fn news(&mut self, done: u64, expected: u64, elapsed: Duration) -> Option<(u64, Duration)> {
        let played = done - self.pairs_before;
        let planned = expected - self.pairs_before;
        let work =
            |pairs: u64| pairs as f64 - FIRST_STAGE_SAVING * pairs.min(self.first_stage) as f64;
        let [before, so_far, in_all] = [self.pairs_before, done, expected].map(work);
        let seconds = elapsed.as_secs_f64() * (in_all - before) / (so_far - before);
        let time = Duration::from_secs(seconds.ceil() as u64);
        let is_known =
            played >= self.least_pairs && elapsed.as_secs() >= 1 || 4 * played >= planned;
        let is_near = |earlier: Duration| time.abs_diff(earlier) <= LEAST_NEWS.max(earlier / 5);
        let is_news = is_known && !self.announced.is_some_and(is_near);
        is_news.then(|| (2 * planned, *self.announced.insert(time)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forecast_goes_by_the_games_and_is_revised_when_it_moves() {
        let mut forecast = Forecast::new(100, 1, 1);
        let mut at = |done, expected, seconds| {
            let news = forecast.news(done, expected, Duration::from_secs(seconds));
            news.map(|(games, time)| (games, time.as_secs()))
        };
        assert_eq!(at(102, 1100, 5), None, "two pairs say nothing");
        assert_eq!(at(125, 1100, 50), Some((2000, 2000)));
        assert_eq!(at(200, 1100, 220), None);
        assert_eq!(at(200, 2100, 220), Some((4000, 4400)));
        let (_, time) = Forecast::new(0, 1, 1).news(50, 1000, Duration::from_secs(40)).unwrap();
        assert_eq!(time.as_secs(), 988, "later games take 1 s a pair, and the first 64 pairs 0.8");
    }
}
