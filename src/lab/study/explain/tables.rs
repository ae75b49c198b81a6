//! The tables that the terminal and the page have in common.

use super::{Explanation, Side, count, line};
use darkswitch::chess::Move;
use darkswitch::search::Counter;
use darkswitch::search::sentence::score_in_words;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub struct Section {
    pub heading: String,
    /// The header comes first.
    pub rows: Vec<Vec<String>>,
    pub text_columns: Vec<usize>,
    pub note: String,
}

/// How much of the long tables to show.
#[derive(Clone, Copy)]
pub struct Extent {
    pub pv_plies: usize,
    pub root_moves: usize,
}

impl Explanation {
    pub(super) fn sections(&self, extent: Extent) -> Vec<Section> {
        let mut sections =
            vec![self.iterations(extent), self.root_moves(extent), self.heuristics()];
        let are_alike =
            self.sides.iter().all(|it| it.account.evaluation == self.sides[0].account.evaluation);
        for (letter, side) in self.lettered().take(if are_alike { 1 } else { 2 }) {
            let whose = if are_alike { String::new() } else { format!(" of {letter}") };
            let terms = &side.account.evaluation;
            let (heading, note) = (format!("Static evaluation{whose}"), terms.note.clone());
            sections.push(Section { heading, rows: terms.rows(), text_columns: vec![0], note });
        }
        sections
    }

    /// A first cell, and then as many for each player as there are `titles`.
    fn header(&self, first: &str, titles: &[&str]) -> Vec<String> {
        let title = |letter, title: &str| match self.sides.len() {
            1 => title[..1].to_uppercase() + &title[1..],
            _ => format!("{letter} {title}"),
        };
        let titles =
            self.lettered().flat_map(|(letter, _)| titles.iter().map(move |it| title(letter, it)));
        [first.to_owned()].into_iter().chain(titles).collect()
    }

    fn row<const N: usize>(
        &self,
        first: String,
        cells: impl Fn(&Side) -> Option<[String; N]>,
    ) -> Vec<String> {
        let cells = |side| cells(side).unwrap_or([const { String::new() }; N]);
        [first].into_iter().chain(self.sides.iter().flat_map(cells)).collect()
    }

    pub(super) fn iterations(&self, extent: Extent) -> Section {
        let all = self.sides.iter().flat_map(|side| side.account.iterations());
        let depths: BTreeSet<i32> = all.map(|iteration| iteration.depth).collect();
        let row = |depth: i32| {
            self.row(depth.to_string(), |side| {
                let it = side.account.iterations().find(|iteration| iteration.depth == depth)?;
                let mut pv = line::names(self.question.root(), &it.pv);
                if pv.len() > extent.pv_plies {
                    pv.splice(extent.pv_plies.., ["...".to_owned()]);
                }
                Some([score_in_words(it.score, it.bound), count(it.nodes), pv.join(" ")])
            })
        };
        let header = self.header("Depth", &["score", "nodes", "PV"]);
        Section {
            heading: "Iterations".to_owned(),
            rows: [header].into_iter().chain(depths.into_iter().map(row)).collect(),
            text_columns: vec![3, 6],
            note: "Nodes are counted from the start of the search.".to_owned(),
        }
    }

    fn root_moves(&self, extent: Extent) -> Section {
        let nodes = |side: &Side, mv: Move| {
            side.account
                .root_nodes
                .iter()
                .find(|(other, _)| *other == mv)
                .map_or(0, |(_, nodes)| *nodes)
        };
        let per_mille = |side: &Side, nodes: u64| 1000 * nodes / side.account.nodes.max(1);
        let share = |side: &Side, nodes| format!("{:.1}%", per_mille(side, nodes) as f64 / 10.0);
        let is_played =
            |mv| self.sides.iter().any(|side| side.account.pv().first() == Some(&Some(mv)));
        let greatest_share = |mv| self.sides.iter().map(|it| per_mille(it, nodes(it, mv))).max();
        let mut moves = self.question.root().legal_moves();
        moves.sort_by_key(|&mv| Reverse((is_played(mv), greatest_share(mv))));
        let (listed, others) = moves.split_at(extent.root_moves.min(moves.len()));

        let mut rows = vec![self.header("Move", &["score", "nodes", "share"])];
        rows.extend(listed.iter().map(|&mv| {
            self.row(line::name(self.question.root(), Some(mv)), |side| {
                let visit =
                    side.tree.pass(Some(Some(mv)), None).and_then(|pass| pass.after(Some(mv)));
                let score = visit.map_or("none".to_owned(), |visit| visit.score_in_words());
                Some([score, count(nodes(side, mv)), share(side, nodes(side, mv))])
            })
        }));
        if !others.is_empty() {
            rows.push(self.row(format!("{} more", others.len()), |side| {
                let nodes = others.iter().map(|&mv| nodes(side, mv)).sum();
                Some([String::new(), count(nodes), share(side, nodes)])
            }));
        }
        let note = "The score is the move's last, and the nodes are those of all iterations.";
        Section {
            heading: "Where the nodes went".to_owned(),
            rows,
            text_columns: vec![0],
            note: note.to_owned(),
        }
    }

    fn heuristics(&self) -> Section {
        let all = self.sides.iter().flat_map(|side| &side.account.counters);
        let kinds: BTreeMap<_, &Counter> = all.map(|counter| (counter.place(), counter)).collect();
        let mut rows = vec![self.header("Heuristic", &["tried", "succeeded"])];
        rows[0].push("Success means that".to_owned());
        for (place, kind) in kinds {
            let mut row = self.row(kind.name.clone(), |side| {
                let counter = side.account.counters.iter().find(|it| it.place() == place)?;
                Some([count(counter.tries), count(counter.successes)])
            });
            row.push(kind.success.clone());
            rows.push(row);
        }
        let text_columns = vec![0, rows[0].len() - 1];
        Section { heading: "Heuristics".to_owned(), rows, text_columns, note: String::new() }
    }
}
