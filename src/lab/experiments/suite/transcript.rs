//! What an engine reported in one search, on one line. Attempts are judged from it alone, so a
//! stored search counts exactly as a fresh one does.
//!
//! Tabs separate the reports. Each is its time in nanoseconds and then the words of an `info` line.
//! The last one is the engine's answer.

use std::time::Duration;

use darkswitch::chess::Score;

use super::attempt::Observer;
use super::{Attempt, Problem};
use crate::lab::games::process::{Go, Info, Reply};

#[derive(Default)]
pub struct Transcript(Vec<String>);

impl Transcript {
    pub fn add(&mut self, time: Duration, info: &Info) {
        if info.multi_pv != 1 || info.pv.is_empty() {
            return;
        }
        // Only the PV of a mate is checked beyond its first move.
        let length = if info.score.is_some_and(Score::is_mate) { usize::MAX } else { 1 };
        let pv: Vec<_> = info.pv.split_whitespace().take(length).collect();
        let words = [
            Some(time.as_nanos().to_string()),
            info.depth.map(|depth| format!("depth {depth}")),
            info.nodes.map(|nodes| format!("nodes {nodes}")),
            info.score.map(|score| format!("score {score}")),
            (!info.exact).then(|| "lowerbound".into()),
            Some(format!("pv {}", pv.join(" "))),
        ];
        self.0.push(words.into_iter().flatten().collect::<Vec<_>>().join(" "));
    }

    pub fn finish(mut self, reply: &Reply) -> String {
        let Reply { best, score, depth, nodes, elapsed } = *reply;
        let pv = &best.map(|mv| mv.uci(true).to_string()).unwrap_or_default();
        self.add(elapsed, &Info { depth, score, nodes, pv, ..Info::parse("") });
        self.0.join("\t")
    }
}

/// `None` if `line` is not a transcript of a search of this problem.
pub fn judge(problem: &Problem, go: &Go, line: &str) -> Option<Attempt> {
    let mut reports = line.split('\t').map(|report| {
        let (nanoseconds, words) = report.split_once(' ')?;
        Some((Duration::from_nanos(nanoseconds.parse().ok()?), Info::parse(words)))
    });
    let (elapsed, Info { score, depth, nodes, pv, .. }) = reports.next_back()??;
    let best = Some(problem.position.parse_uci(pv)?);
    let mut observer = Observer::new(problem);
    reports.try_for_each(|report| report.map(|(time, info)| observer.note(time, &info)))?;
    Some(observer.conclude(&Reply { best, score, depth, nodes, elapsed }, go))
}
