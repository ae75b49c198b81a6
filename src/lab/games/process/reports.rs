//! The `info` lines of one search, put together into whole reports.

use super::{Info, Reply};

/// An engine may spread a report over several lines. A report ends when it has all its parts, or
/// when a part comes again.
#[derive(Default)]
pub struct Reports {
    /// The unfinished report, whose moves are in `pv`.
    pending: Option<Info<'static>>,
    pv: String,
    /// An engine need not repeat a depth that has not changed.
    last_depth: Option<u32>,
    /// Whether the first depth came before any score, so that a new one begins a report.
    leads_with_depth: Option<bool>,
    is_exact: bool,
    pub reply: Reply,
}

impl Reports {
    pub fn add(&mut self, line: &Info, on_report: &mut impl FnMut(&Info)) {
        self.reply.nodes = line.nodes.or(self.reply.nodes);
        if self.pending.is_some_and(|pending| self.begins_another(&pending, line)) {
            self.finish(on_report);
        }
        let earlier = self.pending.unwrap_or(Info::parse(""));
        if line.depth.is_some() {
            self.leads_with_depth.get_or_insert(earlier.score.is_none() && self.pv.is_empty());
        }
        self.pv.push_str(line.pv);
        let report = Info {
            depth: line.depth.or(earlier.depth),
            multi_pv: line.multi_pv.max(earlier.multi_pv),
            score: line.score.or(earlier.score),
            exact: line.exact && earlier.exact,
            nodes: line.nodes.or(earlier.nodes),
            time: line.time.or(earlier.time),
            pv: "",
        };
        self.pending = Some(report);
        let has_numbers = report.depth.is_some() && report.score.is_some();
        if has_numbers && report.nodes.is_some() && !self.pv.is_empty() {
            self.finish(on_report);
        }
    }

    fn begins_another(&self, pending: &Info, line: &Info) -> bool {
        let announced = self.last_depth.filter(|_| self.leads_with_depth == Some(true));
        let is_new_depth =
            pending.depth.or(announced).zip(line.depth).is_some_and(|(old, new)| old != new);
        is_new_depth
            || pending.score.and(line.score).is_some()
            || !self.pv.is_empty() && !line.pv.is_empty()
    }

    /// Ends the report in hand, as the end of the search must.
    pub fn finish(&mut self, on_report: &mut impl FnMut(&Info)) {
        let Some(pending) = self.pending.take() else { return };
        self.last_depth = pending.depth.or(self.last_depth);
        let nodes = pending.nodes.or(self.reply.nodes);
        let report = Info { depth: self.last_depth, nodes, pv: &self.pv, ..pending };
        if report.multi_pv == 1 && report.score.is_some() && (report.exact || !self.is_exact) {
            self.reply.score = report.score;
            self.reply.depth = report.depth;
            self.is_exact = report.exact;
        } else if self.reply.score.is_none() {
            self.reply.depth = report.depth;
        }
        on_report(&report);
        self.pv.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each report that has moves, and then the reply, as `depth score nodes`.
    fn heard(lines: &str) -> String {
        let mut reports = Reports::default();
        let mut heard = String::new();
        let mut note = |info: &Info| {
            if let (Some(depth), Some(score), Some(nodes)) = (info.depth, info.score, info.nodes) {
                heard += &format!("{depth} {} {nodes} {}; ", score.0, info.pv);
            }
        };
        lines.split('|').for_each(|line| reports.add(&Info::parse(line), &mut note));
        reports.finish(&mut note);
        let Reply { depth, score, nodes, .. } = reports.reply;
        format!("{heard}{} {} {}", depth.unwrap(), score.unwrap().0, nodes.unwrap())
    }

    #[test]
    fn a_report_is_the_same_however_it_is_spread_over_lines() {
        for lines in [
            "depth 1 score cp 5 nodes 20 pv e2e4|depth 2 score cp 7 nodes 90 pv d2d4",
            "depth 1|score cp 5|nodes 20|pv e2e4|depth 2|score cp 7|nodes 90|pv d2d4|depth 3",
            "pv e2e4|score cp 5|depth 1|nodes 20|pv d2d4|score cp 7|depth 2|nodes 90",
            "score cp 5 pv e2e4|depth 1 nodes 20|score cp 7 pv d2d4|depth 2 nodes 90|string x",
            "depth 1|depth 1 score cp 5 pv e2e4|nodes 20|depth 2|score cp 7 pv d2d4|nodes 90",
        ] {
            assert_eq!(heard(lines), "1 5 20 e2e4; 2 7 90 d2d4; 2 7 90", "{lines}");
        }
    }

    #[test]
    fn a_score_keeps_the_depth_that_was_announced_before_it() {
        let lines = "depth 4|score cp 1 pv e2e4|nodes 9|score cp 2 pv d2d4|depth 5|nodes 30";
        assert!(heard(lines).ends_with("; 4 2 30"), "{}", heard(lines));
    }
}
