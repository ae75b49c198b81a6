//! Reviewed games as a page, each with a board, a graph of the score and a list of moves.

use super::earlier::{joined, without_evals};
use super::movetext::{Note, NotedMove, to_bytes};
use super::text::{eval, own_moves};
use super::{Error, Review, expected_score};
use crate::lab::games::pgn::PgnGame;
use crate::lab::output::html::{Step, game_viewer, viewer_code};
use crate::lab::output::{Document, Form, Table};
use crate::lab::study::play::wording;
use darkswitch::chess::Color;
use darkswitch::chess::notation::text::utf8_or_latin1;

/// More would make a page that no browser opens quickly.
const MAX_GAMES: usize = 200;

pub struct ReviewPage {
    page: Document,
    games: usize,
}

impl ReviewPage {
    pub fn new(file: &str, annotator: &str) -> Self {
        let how = "Click a move or the graph, or use the arrow keys.";
        Self { page: Document::titled(file, &format!("Reviewed by {annotator}. {how}")), games: 0 }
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
            let accuracy =
                review.accuracy(color).map(|share| format!("{share:.1}%")).unwrap_or_default();
            let counts = Error::ALL.map(|kind| review.count(color, kind).to_string());
            table.push([name.to_owned(), accuracy].into_iter().chain(counts));
        }
        let (_, moves) = own_moves(record);
        let steps: Vec<Step> =
            (0..review.opinions.len()).map(|at| step(&moves, review, at)).collect();
        let heading = format!("{} – {}, {}", names[0], names[1], record.outcome);
        let caption: Vec<&str> = ["Event", "Site", "Date"].into_iter().filter_map(known).collect();
        self.page.section(&heading, &caption.join(", ")).figure(game_viewer(&steps, table.html()));
    }

    pub fn finish(mut self) -> String {
        if self.games > MAX_GAMES {
            self.page
                .warning(format!("Only the first {MAX_GAMES} of {} games are shown.", self.games));
        }
        self.page.figure(viewer_code());
        self.page.render(Form::Html)
    }
}

/// The position after `plies`, and the move that led to it.
fn step(moves: &[NotedMove], review: &Review, plies: usize) -> Step {
    let position = review.game.positions()[plies];
    let score = review.opinions[plies].score;
    let mut label = "Start".to_owned();
    let mut played = None;
    let mut notes =
        vec![eval(score).map_or("Checkmate.".into(), |eval| format!("{eval} for White."))];
    let mut mark = None;
    if let Some(ply) = plies.checked_sub(1) {
        let before = &review.game.positions()[ply];
        let mv = review.game.moves()[ply];
        label = wording::line(before, &[mv]);
        played = Some(mv);
        if let Some((error, better)) = review.error(ply) {
            label += error.glyph();
            mark = Some(error as usize);
            notes.push(format!("{}. Better is {}.", error.name(), wording::line(before, better)));
        }
        notes.push(own_words(&moves[ply]));
    }
    Step { position, played, label, note: notes.join(" "), height: expected_score(score), mark }
}

fn own_words(noted: &NotedMove) -> String {
    let comments = noted.notes.iter().filter_map(|note| match note {
        Note::Comment(text) => Some(text.as_str()),
        _ => None,
    });
    utf8_or_latin1(&to_bytes(&without_evals(&joined(comments))))
}
