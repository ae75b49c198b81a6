//! Tests of the whole search, on the live twin so that no combination needs compiling.

mod alone;
mod behaviour;
mod players;
mod properties;
mod results;
mod sentences;
mod steps;

use super::*;
use crate::chess::tests::{KIWIPETE, game, position};
use crate::chess::{Depth, Game, Move, Score, Standard};
use crate::eval::Classical;
use crate::personality::{Live, Settings};

/// The structure of most tests. A history that is switched off is simply not used.
type Usual = StructureOf<Standard, GlobalBoard, GlobalLists, Classical>;

const MIDDLEGAMES: [&str; 4] = [
    KIWIPETE,
    "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ - 4 8",
    "2r2rk1/1b2qppp/p3pn2/1p6/3N4/1BP2Q2/PP3PPP/3RR1K1 b - - 3 19",
    "8/5pk1/1P2p1p1/3pP2p/1r1P3P/5KP1/R4P2/8 w - - 1 44",
];

/// A search's outcome, and every line that it reported.
struct Run {
    outcome: SearchResult,
    lines: Vec<(Depth, Score, Bound, Vec<Move>)>,
    /// The move of the last line that was reported as the best.
    announced: Option<Move>,
}

impl Run {
    fn best(&self) -> String {
        self.outcome.best.unwrap().uci(false).to_string()
    }
}

fn toml(text: &str) -> Settings {
    Settings::from_text(text).unwrap()
}

fn shipped(name: &str) -> Settings {
    Settings::shipped(name).unwrap()
}

/// `settings` with blank-separated `table.key=value` changes.
fn changed(mut settings: Settings, changes: &str) -> Settings {
    for (key, value) in changes.split_whitespace().filter_map(|change| change.split_once('=')) {
        settings.set(key, value).unwrap();
    }
    settings
}

fn to_depth(depth: i32) -> SearchLimits {
    SearchLimits { depth: Some(Depth(depth)), ..SearchLimits::default() }
}

fn engine<S: Structure>(settings: &Settings) -> SearchEngine<Live<S>> {
    SearchEngine::with_hash(Live::new(settings.clone()), 1).unwrap()
}

fn run_on<S: Structure>(
    engine: &mut SearchEngine<Live<S>>,
    game: &Game,
    limits: &SearchLimits,
) -> Run {
    let mut lines = Vec::new();
    let mut announced = None;
    let record = |line: &InfoLine| {
        lines.push((line.depth, line.score, line.bound, line.pv.to_vec()));
        announced = if line.multi_pv == 1 { line.pv.first().copied() } else { announced };
    };
    let outcome = std::thread::scope(|scope| {
        let search = || engine.search(game, limits, &Signals::default(), record);
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, search).unwrap().join().unwrap()
    });
    Run { outcome, lines, announced }
}

fn run(settings: &Settings, fen: &str, depth: i32) -> Run {
    run_on(&mut engine::<Usual>(settings), &Game::new(position(fen)), &to_depth(depth))
}

/// Every line is legal and stops where the game does, exact mates are played out, and the last
/// line begins with the move to play.
fn assert_sound(run: &Run, game: &Game, context: &str) {
    for (_, score, bound, pv) in &run.lines {
        let mut line = game.clone();
        for (ply, mv) in pv.iter().enumerate() {
            assert!(ply == 0 || line.ending().is_none(), "{pv:?} outlasts the game\n{context}");
            assert!(line.position().legal_moves().contains(mv), "{pv:?} is illegal\n{context}");
            line.push(*mv);
        }
        if let Some(plies) = score.mate_plies().filter(|_| *bound == Bound::Exact) {
            let mates = line.position().is_checkmate() && pv.len() == plies as usize;
            assert!(mates, "{pv:?} is no {score}\n{context}");
        }
    }
    assert_eq!(run.announced, run.outcome.best, "{context}");
}
