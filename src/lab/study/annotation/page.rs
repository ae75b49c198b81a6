//! Reviewed games as a page, each with a board, a graph of the score and a list of moves.

use super::authors_notes::add_notes;
use super::text::{eval, own_moves};
use super::{Error, Review, expected_score};
use crate::lab::games::pgn::PgnGame;
use crate::lab::output::html::{ViewedGame, game_viewer};
use crate::lab::output::steps::{self, Step, Variation};
use crate::lab::output::{Document, Form, Table};
use darkswitch::chess::Color;
use darkswitch::chess::notation::san;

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

    /// `review` may be the reason why the game has none.
    pub fn add(&mut self, record: &PgnGame, review: &Result<Review, String>) {
        self.games += 1;
        if self.games > MAX_GAMES {
            return;
        }
        let known = |name: &str| record.tag(name).filter(|value| !value.starts_with('?'));
        let names = Color::ALL.map(|color| known(color.name()).unwrap_or(color.name()));
        let title = format!("{} – {}, {}", names[0], names[1], record.outcome);
        match review {
            Ok(review) => {
                let caption = ["Event", "Site", "Date"].into_iter().filter_map(known);
                self.page.section(&title, &Vec::from_iter(caption).join(", "));
                let game = ViewedGame { title, steps: steps_of(record, review), opens_at: 0 };
                self.page.figure(game_viewer(&[game], Some(errors(names, review).html())))
            }
            Err(why) => {
                self.page.warning(format!("Game {} ({title}) is not shown: {why}.", self.games))
            }
        };
    }

    pub fn finish(mut self) -> String {
        if self.games > MAX_GAMES {
            self.page
                .warning(format!("Only the first {MAX_GAMES} of {} games are shown.", self.games));
        }
        self.page.render(Form::Html)
    }
}

fn errors(names: [&str; 2], review: &Review) -> Table {
    let mut table = Table::new(["", "Accuracy", "Inaccuracies", "Mistakes", "Blunders"]);
    for (name, color) in names.into_iter().zip(Color::ALL) {
        let accuracy = review.accuracy(color).map(|it| format!("{it:.1}%")).unwrap_or_default();
        let counts = Error::ALL.map(|kind| review.count(color, kind).to_string());
        table.push([name.to_owned(), accuracy].into_iter().chain(counts));
    }
    table
}

fn steps_of(record: &PgnGame, review: &Review) -> Vec<Step> {
    let mut steps = steps::of_game(&review.game);
    for (step, opinion) in steps.iter_mut().zip(&review.opinions) {
        step.expected = Some(expected_score(opinion.score));
        step.note =
            eval(opinion.score).map_or("Checkmate.".into(), |it| format!("{it} for White."));
    }
    let (opening_notes, moves) = own_moves(record);
    add_notes(&mut steps[0], None, &opening_notes);
    for (ply, (step, noted)) in steps[1..].iter_mut().zip(&moves).enumerate() {
        let before = &review.game.positions()[ply];
        step.signs.clone_from(&noted.mark);
        if let Some((error, better)) = review.error(ply) {
            if noted.marks().next().is_none() {
                step.signs = error.glyph().to_owned();
            }
            step.error = Some(error.name());
            step.note += &format!(" {}. {} was best.", error.name(), san(before, better[0]));
            step.variations
                .push(Variation { title: "Better", steps: steps::of_line(before, better) });
        }
        add_notes(step, Some(before), &noted.notes);
    }
    steps
}
