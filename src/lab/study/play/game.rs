//! The game so far, and its PGN.

use crate::lab::games::pgn::{self, Outcome, PgnGame};
use crate::lab::games::process::thought::Thought;
use darkswitch::chess::{Color, Ending, Game, Move, Position};
use darkswitch::personality::Fingerprint;
use std::time::SystemTime;

const HUMAN: &str = "Human";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Rules(Ending),
    /// Only the person resigns.
    Resigned,
}

pub struct HumanGame {
    pub human: Color,
    game: Game,
    /// One for each move; the person's are empty.
    comments: Vec<String>,
    resigned: bool,
    tags: Vec<(&'static str, String)>,
}

impl HumanGame {
    pub fn new(start: Position, human: Color, engine: &str, hash: Option<Fingerprint>) -> Self {
        let [human_tag, engine_tag, hash_tag] = match human {
            Color::White => ["White", "Black", "BlackHash"],
            Color::Black => ["Black", "White", "WhiteHash"],
        };
        let mut tags = vec![
            ("Event", "Casual game".to_owned()),
            ("Date", pgn::date(SystemTime::now())),
            ("Round", "-".to_owned()),
            (human_tag, HUMAN.to_owned()),
            (engine_tag, engine.to_owned()),
        ];
        tags.extend(hash.map(|hash| (hash_tag, hash.to_string())));
        Self { human, game: Game::new(start), comments: Vec::new(), resigned: false, tags }
    }

    /// The side that the person had in a game that `play` saved.
    pub fn side_in(saved: &PgnGame) -> Option<Color> {
        Color::ALL.into_iter().find(|color| saved.tag(color.name()) == Some(HUMAN))
    }

    /// Takes over the moves of a game, with their comments.
    pub fn go_on_from(&mut self, saved: &PgnGame) -> Result<(), String> {
        self.game = saved.game()?;
        self.comments = saved.moves.iter().map(|token| token.comment.clone()).collect();
        Ok(())
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn push(&mut self, mv: Move, thought: Option<&Thought>) {
        self.game.push(mv);
        self.comments.push(thought.and_then(comment).unwrap_or_default());
    }

    pub fn resign(&mut self) {
        self.resigned = true;
    }

    /// Takes back the person's last decision, if there is one, with any reply to it.
    pub fn undo(&mut self) -> bool {
        if std::mem::take(&mut self.resigned) {
            return true;
        }
        let played_in = &self.game.positions()[..self.comments.len()];
        let Some(ply) = played_in.iter().rposition(|at| at.side_to_move() == self.human) else {
            return false;
        };
        for _ in self.comments.drain(ply..) {
            self.game.pop();
        }
        true
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.game.ending().map(Verdict::Rules).or(self.resigned.then_some(Verdict::Resigned))
    }

    pub fn pgn(&self) -> String {
        let (outcome, reason) = match self.verdict() {
            None => return pgn::write(&self.tags, &self.game, &self.comments, Outcome::Unfinished),
            Some(Verdict::Rules(ending)) => (ending.into(), pgn::reason(ending)),
            Some(Verdict::Resigned) => {
                (Outcome::Win(!self.human), format!("{} resigns", self.human.name()))
            }
        };
        let mut comments = self.comments.clone();
        let last = comments.pop().filter(|text| !text.is_empty());
        comments.push(last.map_or(reason.clone(), |text| format!("{text}, {reason}")));
        pgn::write(&self.tags, &self.game, &comments, outcome)
    }
}

fn comment(thought: &Thought) -> Option<String> {
    let (score, depth) = (pgn::score(thought.score?), thought.depth?);
    Some(format!("{score}/{depth} {:.3}s", thought.elapsed.as_secs_f64()))
}
