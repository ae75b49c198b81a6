//! What the page can ask. A request names its players and its game in full, so the page can end a
//! worker at any moment, and ask a new one.

mod contest;
mod explaining;
mod players;
mod playing;
mod request;
pub mod structure;
#[cfg(test)]
mod tests;

use crate::lab::output::Json;
use darkswitch::chess::Game;
use darkswitch::personality::{Fingerprint, Settings, ShippedFiles};
use darkswitch::uci::Backend;
use players::Players;
use request::Request;

type Result<T = Json> = std::result::Result<T, String>;

/// What only the compiled module has.
#[derive(Clone, Copy)]
pub struct Host {
    pub engine: fn(Settings) -> Result<Box<dyn Backend>>,
    /// Runs the command `trace` on a game, with these arguments and this seed.
    pub trace: fn(&mut dyn Backend, &Game, &str, u64) -> Result<String>,
    /// Tells the page how a long request is going.
    pub report: fn(Json),
}

pub struct Service {
    host: Host,
    players: Players,
    /// The two engines that searched last, so that their tables outlive a move.
    seats: [Option<(Fingerprint, Box<dyn Backend>)>; 2],
}

impl Service {
    pub fn new(host: Host) -> Self {
        Self { host, players: Players(ShippedFiles(&[])), seats: [None, None] }
    }

    pub fn answer(&mut self, bytes: &[u8]) -> Result {
        let (verb, request) = Request::parse(bytes).ok_or("the request is damaged")?;
        match verb {
            "open" => {
                self.players = Players::of_files(request.fields());
                Ok(Json::Null)
            }
            "describe" => self.players.describe(request.text("player")?),
            "set" => self.players.set(&request),
            "load" => self.players.load(&request),
            "save" => self.players.save(request.text("player")?),
            "game" => self.game(&request),
            "pgn" => self.pgn(&request),
            "think" => self.think(&request),
            "explain" => self.explain(&request),
            "pair" => self.pair(&request),
            "standing" => contest::standing(&request),
            _ => Err(format!("there is no request `{verb}`")),
        }
    }

    /// The engine in a seat, which is made anew unless it has these settings.
    fn seated(&mut self, seat: usize, settings: &Settings) -> Result<&mut dyn Backend> {
        let hash = settings.hash();
        let engine = match self.seats[seat].take().filter(|(other, _)| *other == hash) {
            Some((_, engine)) => engine,
            None => (self.host.engine)(settings.clone())?,
        };
        Ok(&mut *self.seats[seat].insert((hash, engine)).1)
    }
}
