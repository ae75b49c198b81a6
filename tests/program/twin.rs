//! Personalities as live twins inside the test, so that none needs compiling.

use darkswitch::chess::{Game, LosAlamos, Position, Rules, Score, Standard, Variant};
use darkswitch::eval::pioneers::{Bernstein, Maniac, Shannon, Turochamp};
use darkswitch::eval::{Breakdown, Classical, Evaluator, LazyEval};
use darkswitch::personality::{EvalKind, Live, Personality, RulesKind, Settings, is_toml_path};
use darkswitch::search::{
    InfoLine, STACK_BYTES, SearchEngine, SearchLimits, SearchResult, Signals, StackedBoard,
    StackedLists, StructureOf,
};
use std::thread;

/// A shipped name or a file, with overrides, spelt as on the command line.
pub fn settings(player: &str) -> Settings {
    let mut parts = player.split('+');
    let name = parts.next().unwrap();
    let base = if is_toml_path(name) { Settings::load(name) } else { Settings::shipped(name) };
    let overrides: Vec<_> = parts.map(|part| part.split_once('=').unwrap()).collect();
    base.unwrap().with_overrides(&overrides).unwrap()
}

/// The pioneers' evaluators as one type, since each type costs a compilation of the search.
enum AnyPioneer {
    Bernstein(Bernstein),
    Maniac(Maniac),
    Shannon(Shannon),
    Turochamp(Turochamp),
}

macro_rules! delegate {
    ($any:expr, $pioneer:ident => $call:expr) => {
        match $any {
            AnyPioneer::Bernstein($pioneer) => $call,
            AnyPioneer::Maniac($pioneer) => $call,
            AnyPioneer::Shannon($pioneer) => $call,
            AnyPioneer::Turochamp($pioneer) => $call,
        }
    };
}

impl Evaluator for AnyPioneer {
    fn new(p: &impl Personality) -> Self {
        match p.eval().kind {
            EvalKind::Bernstein => Self::Bernstein(Bernstein::new(p)),
            EvalKind::Maniac => Self::Maniac(Maniac::new(p)),
            EvalKind::Shannon => Self::Shannon(Shannon::new(p)),
            EvalKind::Turochamp => Self::Turochamp(Turochamp::new(p)),
            other => panic!("{other:?} is no pioneer's"),
        }
    }

    fn set_root(&mut self, p: &impl Personality, root: &Position) {
        delegate!(self, pioneer => pioneer.set_root(p, root))
    }

    fn evaluate<R: Rules>(
        &mut self,
        p: &impl Personality,
        position: &Position,
        alpha: Score,
        beta: Score,
    ) -> LazyEval {
        delegate!(self, pioneer => pioneer.evaluate::<R>(p, position, alpha, beta))
    }

    fn breakdown<R: Rules>(&self, p: &impl Personality, position: &Position) -> Breakdown {
        delegate!(self, pioneer => pioneer.breakdown::<R>(p, position))
    }
}

pub type Search<'a> =
    dyn FnMut(&Game, &SearchLimits, &Signals, &mut dyn FnMut(&InfoLine)) -> SearchResult + 'a;

/// Hands `test` the search of a twin with the rules and evaluator of `settings`, but no network.
pub fn with_twin<T: Send>(
    settings: Settings,
    hash_mb: usize,
    test: impl FnOnce(Variant, &mut Search) -> T + Send,
) -> T {
    fn twin<R: Rules, E: Evaluator>(
        settings: Settings,
        hash_mb: usize,
    ) -> (Variant, Box<Search<'static>>) {
        let live = Live::<StructureOf<R, StackedBoard, StackedLists, E>>::new(settings);
        let mut engine = SearchEngine::with_hash(live, hash_mb).unwrap();
        let search = move |game: &_, limits: &_, signals: &_, report: &mut dyn FnMut(&InfoLine)| {
            engine.search(game, limits, signals, report)
        };
        (R::VARIANT, Box::new(search))
    }
    let values = settings.values();
    let twin = match (values.search.rules, values.eval.kind) {
        (RulesKind::LosAlamos, _) => twin::<LosAlamos, Maniac>,
        (_, EvalKind::Shannon | EvalKind::Turochamp | EvalKind::Maniac | EvalKind::Bernstein) => {
            twin::<Standard, AnyPioneer>
        }
        _ => twin::<Standard, Classical>,
    };
    let run = || {
        let (variant, mut search) = twin(settings, hash_mb);
        test(variant, &mut *search)
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
        thread.unwrap().join().unwrap()
    })
}
