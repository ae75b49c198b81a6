//! What is asked of a search, and what makes a position unfit to ask about.

use super::line::{self, Line};
use crate::lab::output::text::shell_line;
use darkswitch::chess::{Game, Move, Position, Variant};

pub struct Question {
    pub game: Game,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// The moves that lead to the node that the reader wants to see.
    pub line: Option<Line>,
    /// A move at that node.
    pub why: Option<Move>,
    /// The iteration in which to look; without one, the last that searched the line.
    pub iteration: Option<i32>,
    /// The address of the visit that a page opens on, as `Visit.address` in model.js spells it.
    pub visit: Option<String>,
}

impl Question {
    pub fn root(&self) -> &Position {
        self.game.position()
    }

    /// The line, and then the move that is asked about.
    pub(super) fn whole_line(&self) -> Option<Line> {
        let moves = self.line.iter().flatten().copied().chain(self.why.map(Some));
        (self.line.is_some() || self.why.is_some()).then(|| moves.collect())
    }

    /// The command that repeats the search without the file that the position came from.
    pub fn command(&self, players: &[String]) -> String {
        let mut words = [&["explain".to_owned()], players].concat();
        let mut flag = |name: &str, value: Option<String>| {
            words.extend(value.map(|value| [format!("--{name}"), value]).into_iter().flatten());
        };
        let game = &self.game;
        let moves: Vec<_> = game.moves().iter().copied().map(Some).collect();
        flag("fen", Some(game.start().fen()));
        flag("moves", (!moves.is_empty()).then(|| line::names(game.start(), &moves).join(" ")));
        flag("depth", self.depth.map(|depth| depth.to_string()));
        flag("nodes", self.nodes.map(|nodes| nodes.to_string()));
        shell_line(&words)
    }
}

/// Refuses a position of another game than that of the player with this `name`.
pub fn check_board(position: &Position, name: &str, rules: Variant) -> Result<(), String> {
    let size = position.variant().size();
    let refusal = || format!("the board is {size}x{size}, on which {name} does not play");
    (position.variant() == rules).then_some(()).ok_or_else(refusal)
}

pub fn check_has_move(position: &Position) -> Result<(), String> {
    let ending = if position.in_check() { "checkmate" } else { "stalemate" };
    let refusal = || format!("{} is {ending}, so there is nothing to search", position.fen());
    position.has_legal_move().then_some(()).ok_or_else(refusal)
}
