//! Reviewed games as a page, each with a board, a graph of the score and a list of moves.

use super::text::{eval, without_eval};
use super::{Error, Review, expected_score};
use crate::lab::games::pgn::PgnGame;
use crate::lab::output::html::{Page, Step, game_viewer, viewer_code};
use crate::lab::output::table::Table;
use crate::lab::study::play::wording;
use darkswitch::chess::Color;

/// More would make a page that no browser opens quickly.
const MAX_GAMES: usize = 200;

pub struct ReviewPage {
    page: Page,
    games: usize,
}

impl ReviewPage {
    pub fn new(file: &str, annotator: &str) -> Self {
        let how = "Click a move or the graph, or use the arrow keys.";
        Self { page: Page::new(file, &format!("Reviewed by {annotator}. {how}")), games: 0 }
    }

    pub fn add(&mut self, record: &PgnGame, review: &Review) {
        self.games += 1;
        if self.games > MAX_GAMES {
            return;
        }
        let known = |name: &str| record.tag(name).filter(|value| !value.starts_with('?'));
        let names = Color::ALL.map(|color| known(color.name()).unwrap_or(color.name()));
        let mut table = Table::new(["", "Accuracy", "Inaccuracies", "Mistakes", "Blunders"]);
        for (name, color) in names.into_iter().zip(Color::ALL) {
            let accuracy = review.accuracy(color).map(|it| format!("{it:.1}%")).unwrap_or_default();
            let counts = Error::ALL.map(|kind| review.count(color, kind).to_string());
            table.push([name.to_owned(), accuracy].into_iter().chain(counts));
        }
        let steps: Vec<Step> =
            (0..review.opinions.len()).map(|at| step(record, review, at)).collect();
        let heading = format!("{} – {}, {}", names[0], names[1], record.outcome);
        let caption: Vec<&str> = ["Event", "Site", "Date"].into_iter().filter_map(known).collect();
        self.page.section(&heading, &caption.join(", "), game_viewer(&steps, table.html()));
    }

    pub fn finish(mut self) -> String {
        if self.games > MAX_GAMES {
            self.page
                .warning(&format!("Only the first {MAX_GAMES} of {} games are shown.", self.games));
        }
        self.page.add(viewer_code());
        self.page.finish()
    }
}

/// The position after `plies`, and the move that led to it.
fn step(record: &PgnGame, review: &Review, plies: usize) -> Step {
    let (position, score) = (review.game.positions()[plies], review.opinions[plies].score);
    let (height, mut label, mut played) = (expected_score(score), "Start".to_owned(), None);
    let mut notes = vec![eval(score).map_or("Checkmate.".into(), |it| format!("{it} for White."))];
    let mut mark = None;
    if let Some(ply) = plies.checked_sub(1) {
        let (before, mv) = (&review.game.positions()[ply], review.game.moves()[ply]);
        (label, played) = (wording::line(before, &[mv]), Some(mv));
        if let Some((error, better)) = review.error(ply) {
            label += error.glyph();
            mark = Some(error as usize);
            notes.push(format!("{}. Better is {}.", error.name(), wording::line(before, better)));
        }
        notes.push(without_eval(&record.moves[ply].comment));
    }
    Step { position, played, label, note: notes.join(" "), height, mark }
}
