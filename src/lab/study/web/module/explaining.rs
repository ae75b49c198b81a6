//! `explain`, with the module's own engine for a twin.

use super::playing::game_of;
use super::{Host, Request, Result, Service, players};
use crate::lab::study::explain::tracer::Twin;
use crate::lab::study::explain::{Explanation, Question, Tracer, line, page_data, question};
use darkswitch::chess::notation::parse_move;
use darkswitch::chess::{Depth, Game};
use darkswitch::personality::Settings;
use darkswitch::uci::twin_options;
use std::sync::Arc;

const USUAL_NODES: u64 = 100_000;

struct OwnTwin {
    host: Host,
    structure: Settings,
}

impl Twin for OwnTwin {
    fn trace(&self, keys: Option<&Settings>, game: &Game, arguments: &str) -> Result<String> {
        let keys = keys.unwrap_or(&self.structure);
        let search = || {
            let mut settings = self.structure.clone();
            twin_options(&Settings::default(), keys)
                .try_for_each(|(name, value)| settings.set(name, &value))?;
            let seed = keys.values().random_choice.seed as u64;
            (self.host.trace)(&mut *(self.host.engine)(settings)?, game, arguments, seed)
        };
        search().map_err(|error| format!(": {error}"))
    }
}

impl Service {
    /// The fields are the flags of the command, and `a` and `b` its players.
    pub(super) fn explain(&self, request: &Request) -> Result {
        let mut spellings = vec![request.text("a")?.to_owned(), request.text("b")?.to_owned()];
        spellings.pop_if(|second| second.is_empty());
        let players = spellings.iter().map(|spelling| self.players.parse(spelling));
        let players = players.collect::<Result<Vec<_>>>()?;
        let game = game_of(request, &players[0])?;
        let root = game.position();
        for player in &players {
            question::check_board(root, player.name(), players::rules(player))?;
        }
        question::check_has_move(root)?;
        let line = request.read("line", |text| line::parse(root, text))?;
        let end = line::end(root, line.as_deref().unwrap_or_default());
        let depth = request.number("depth", 1..=Depth::MAX.0.unsigned_abs())?;
        let question = Question {
            depth,
            nodes: request.number("nodes", 1..=1 << 48)?.or(depth.is_none().then_some(USUAL_NODES)),
            why: request.read("why", |text| parse_move(&end, text))?,
            iteration: request.number("iteration", 1..=Depth::MAX.0)?,
            visit: None,
            line,
            game,
        };
        let tracer = |settings: Settings| Tracer {
            name: settings.name().to_owned(),
            hash: settings.hash().to_string(),
            twin: Arc::new(OwnTwin { host: self.host, structure: settings.structure() }),
            settings: Some(settings),
        };
        let tracers = Vec::from_iter(players.into_iter().map(tracer));
        let command = question.command(&spellings);
        Ok(page_data(&Explanation::new(&tracers, question, command)?))
    }
}
