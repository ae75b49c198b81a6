//! Personalities as live twins inside the test, so that none needs compiling.

use darkswitch::chess::{Game, LosAlamos, Rules, Standard, Variant};
use darkswitch::eval::pioneers::{Bernstein, Maniac, Shannon, Turochamp};
use darkswitch::eval::{Classical, Evaluator};
use darkswitch::personality::{EvalKind, HistoryVariant, Live, RulesKind, Settings, is_toml_path};
use darkswitch::search::{
    FromTo, InfoLine, PieceTo, QuietHistory, STACK_BYTES, SearchEngine, SearchLimits, SearchResult,
    Signals, StackedBoard, StackedLists, StructureOf,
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

pub type Search<'a> =
    dyn FnMut(&Game, &SearchLimits, &Signals, &mut dyn FnMut(&InfoLine)) -> SearchResult + 'a;

/// Hands `test` the search of a twin with the rules, history and evaluator of `settings`, but no network.
pub fn with_twin<T: Send>(
    settings: Settings,
    hash_mb: usize,
    test: impl FnOnce(Variant, &mut Search) -> T + Send,
) -> T {
    fn twin<R: Rules, H: QuietHistory, E: Evaluator>(
        settings: Settings,
        hash_mb: usize,
    ) -> (Variant, Box<Search<'static>>) {
        let live = Live::<StructureOf<R, StackedBoard, StackedLists, H, E>>::new(settings);
        let mut engine = SearchEngine::with_hash(live, hash_mb).unwrap();
        let search = move |game: &_, limits: &_, signals: &_, report: &mut dyn FnMut(&InfoLine)| {
            engine.search(game, limits, signals, report)
        };
        (R::VARIANT, Box::new(search))
    }
    let values = settings.values();
    let twin = match (values.search.rules, values.history.variant, values.eval.kind) {
        (RulesKind::LosAlamos, _, _) => twin::<LosAlamos, PieceTo, Maniac>,
        (_, _, EvalKind::Shannon) => twin::<Standard, PieceTo, Shannon>,
        (_, _, EvalKind::Turochamp) => twin::<Standard, PieceTo, Turochamp>,
        (_, _, EvalKind::Maniac) => twin::<Standard, PieceTo, Maniac>,
        (_, _, EvalKind::Bernstein) => twin::<Standard, PieceTo, Bernstein>,
        (_, HistoryVariant::FromTo, _) => twin::<Standard, FromTo, Classical>,
        _ => twin::<Standard, PieceTo, Classical>,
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
