//! The engines of a game: the opponent, and the adviser that gives hints.

use crate::lab::games::process::thought::Thought;
use crate::lab::games::process::{Engine, Go};
use darkswitch::chess::Game;

/// The strongest engine for the small board.
pub const LOS_ALAMOS_ADVISER: &str = "classical+search.rules=los-alamos";

pub trait Opponent {
    fn name(&self) -> &str;

    /// Searches a position that has a legal move.
    fn think(&mut self, game: &Game) -> Result<Thought, String>;

    /// The same at full strength, however weak the opponent is.
    fn advise(&mut self, game: &Game) -> Result<Thought, String>;
}

pub struct UciOpponent {
    pub name: String,
    pub engine: Engine,
    pub go: Go,
    pub adviser: Adviser,
}

/// It is started by the first hint, since most games have none.
pub struct Adviser {
    pub start: Box<dyn Fn() -> Result<Engine, String>>,
    pub engine: Option<Engine>,
    pub go: Go,
}

impl Opponent for UciOpponent {
    fn name(&self) -> &str {
        &self.name
    }

    fn think(&mut self, game: &Game) -> Result<Thought, String> {
        self.engine.think(game, &self.go).map_err(|error| format!("{} {error}", self.name))
    }

    fn advise(&mut self, game: &Game) -> Result<Thought, String> {
        let Adviser { start, engine, go } = &mut self.adviser;
        let mut running = engine.take().map_or_else(start, Ok)?;
        let thought = running.think(game, go).map_err(|error| format!("the adviser {error}"))?;
        *engine = Some(running);
        Ok(thought)
    }
}
