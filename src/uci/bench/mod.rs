//! The command `bench`. Its node count is the signature of a search: if that is unchanged, the
//! search almost surely is too.

mod positions;

use std::time::{Duration, Instant};

use super::backend::Backend;
use super::output::{Output, per_second};
use crate::chess::{Depth, Game, Position, Variant};
use crate::personality::Values;
use crate::search::{SearchLimits, Signals};

/// The depth is greater for more selective searches, so that a bench takes a second or two.
pub fn default_depth(values: &Values) -> i32 {
    match values.search.default_depth {
        own @ 1.. => own,
        _ if values.late_move_reductions.enabled => 12,
        _ if values.null_move.enabled && values.null_move.prune => 7,
        _ => 5,
    }
}

pub fn positions(variant: Variant) -> Vec<Position> {
    let fens = match variant {
        Variant::Chess => positions::CHESS,
        Variant::LosAlamos => positions::LOS_ALAMOS,
    };
    fens.iter().map(|fen| Position::from_fen(fen).expect("the bench positions are valid")).collect()
}

pub fn run(
    engine: &mut dyn Backend,
    variant: Variant,
    depth: Option<i32>,
    signals: &Signals,
    output: &Output,
) {
    let limits = SearchLimits {
        depth: Some(Depth(depth.unwrap_or(engine.bench_depth()))),
        ..SearchLimits::default()
    };
    let positions = positions(variant);
    let mut nodes = 0;
    let mut time = Duration::ZERO;
    engine.new_game();
    for (number, position) in (1..).zip(&positions) {
        let start = Instant::now();
        let outcome = engine.search(&Game::new(*position), &limits, signals, &mut |_| {});
        time += start.elapsed();
        if signals.is_stopped() || output.is_closed() {
            return output.send("info string bench stopped");
        }
        nodes += outcome.nodes;
        let best = outcome.best.map(|mv| mv.uci(false).to_string()).unwrap_or_default();
        let count = positions.len();
        let score = outcome.score.to_string();
        output.send(format_args!(
            "{number:2}/{count} {:10} {best:5} {score:8} {}",
            outcome.nodes,
            position.fen()
        ));
    }
    if cfg!(feature = "stats") {
        output.send(format_args!("\n{}\n", engine.stats()));
    }
    output.send(format_args!("{nodes} nodes {} nps", per_second(nodes, time)));
}
