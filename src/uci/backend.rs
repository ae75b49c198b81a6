//! The engine behind one pointer. Calls cross it once a command, never inside the search.

use super::options::{Declaration, UciOptions};
use super::{bench, keys};
use crate::chess::{Game, Move, Position, Rules, Score, Variant};
use crate::eval::Breakdown;
use crate::personality::{Constants, Fingerprint, Live, Values, one_line};
#[cfg(feature = "trace")]
use crate::search::trace::Recorder;
use crate::search::{
    Config, InfoLine, SearchEngine, SearchLimits, SearchResult, Signals, Stats, Structure,
};

pub trait Backend {
    fn search(
        &mut self,
        game: &Game,
        limits: &SearchLimits,
        signals: &Signals,
        report: &mut dyn FnMut(&InfoLine),
    ) -> SearchResult;
    fn perft(&mut self, position: &Position, depth: u32) -> Vec<(Move, u64)>;
    fn breakdown(&mut self, position: &Position) -> Breakdown;
    fn new_game(&mut self);
    fn set_hash(&mut self, megabytes: usize) -> Result<(), String>;
    fn set_threads(&mut self, count: usize);
    fn set_key(&mut self, name: &str, value: &str) -> Result<(), String>;
    fn bench_depth(&self) -> i32;
    fn stats(&self) -> &Stats;
    fn eval_samples(&self) -> &[(Position, Score)];
    #[cfg(feature = "trace")]
    fn swap_recorder(&mut self, recorder: &mut Option<Box<Recorder>>);
}

/// What a session must know of a personality, and the way to make its engine on another thread.
pub struct Blueprint {
    pub name: String,
    pub variant: Variant,
    pub has_default_depth: bool,
    pub options: UciOptions,
    /// Lines for OpenBench's tuner. Only the live twin has any.
    pub spsa: Vec<String>,
    pub build: Box<dyn FnOnce() -> Box<dyn Backend> + Send>,
}

type SetKey<P> = fn(&mut SearchEngine<P>, &str, &str) -> Result<(), String>;

fn refuse_key<P: Config>(_: &mut SearchEngine<P>, name: &str, _: &str) -> Result<(), String> {
    Err(format!("{name} is fixed in this build"))
}

/// An engine for a caller that speaks no UCI, and so needs no thread.
pub fn backend<P: Config>(personality: P) -> Box<dyn Backend> {
    Box::new(Adapter { engine: SearchEngine::new(personality), set_key: refuse_key })
}

impl Blueprint {
    pub fn fixed<P: Config>(personality: P) -> Blueprint {
        Blueprint::new(personality, Vec::new(), refuse_key)
    }

    pub fn live<S: Structure, C: Constants>(personality: Live<S, C>) -> Blueprint {
        let keys = keys::declarations(personality.settings());
        let spsa = keys::spsa(personality.settings());
        let set_key: SetKey<Live<S, C>> = |engine, name, value| {
            let mut settings = engine.personality().settings().clone();
            settings.set(name, value).map_err(|error| error.to_string())?;
            engine.set_personality(Live::new(settings));
            Ok(())
        };
        Blueprint { spsa, ..Blueprint::new(personality, keys, set_key) }
    }

    fn new<P: Config>(personality: P, keys: Vec<Declaration>, set_key: SetKey<P>) -> Blueprint {
        let variant = P::Rules::VARIANT;
        Blueprint {
            name: full_name(personality.name(), personality.hash()),
            variant,
            has_default_depth: personality.search().default_depth > 0,
            options: UciOptions::new(variant, &Values::of(&personality), keys),
            spsa: Vec::new(),
            build: Box::new(move || {
                Box::new(Adapter { engine: SearchEngine::new(personality), set_key })
            }),
        }
    }
}

fn full_name(personality: &str, hash: Fingerprint) -> String {
    format!("darkswitch {} {} {hash}", env!("CARGO_PKG_VERSION"), one_line(personality))
}

struct Adapter<P: Config> {
    engine: SearchEngine<P>,
    set_key: SetKey<P>,
}

impl<P: Config> Backend for Adapter<P> {
    fn search(
        &mut self,
        game: &Game,
        limits: &SearchLimits,
        signals: &Signals,
        report: &mut dyn FnMut(&InfoLine),
    ) -> SearchResult {
        self.engine.search(game, limits, signals, report)
    }

    fn perft(&mut self, position: &Position, depth: u32) -> Vec<(Move, u64)> {
        self.engine.perft(position, depth)
    }

    fn breakdown(&mut self, position: &Position) -> Breakdown {
        self.engine.breakdown(position)
    }

    fn new_game(&mut self) {
        self.engine.new_game();
    }

    fn set_hash(&mut self, megabytes: usize) -> Result<(), String> {
        self.engine.set_hash(megabytes)
    }

    fn set_threads(&mut self, count: usize) {
        self.engine.set_threads(count);
    }

    fn set_key(&mut self, name: &str, value: &str) -> Result<(), String> {
        (self.set_key)(&mut self.engine, name, value)
    }

    fn bench_depth(&self) -> i32 {
        bench::default_depth(&Values::of(self.engine.personality()))
    }

    fn stats(&self) -> &Stats {
        self.engine.stats()
    }

    fn eval_samples(&self) -> &[(Position, Score)] {
        self.engine.eval_samples()
    }

    #[cfg(feature = "trace")]
    fn swap_recorder(&mut self, recorder: &mut Option<Box<Recorder>>) {
        self.engine.swap_recorder(recorder);
    }
}
