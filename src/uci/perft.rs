//! The command `go perft`.

use super::backend::Backend;
use super::output::Output;
use crate::chess::Position;
use crate::search::Signals;

pub const MAX_DEPTH: u32 = 32;
/// Deeper counts are made in pieces of this depth, so that `stop` is heard between them.
const PIECE_DEPTH: u32 = 4;

pub fn run(
    engine: &mut dyn Backend,
    position: &Position,
    depth: u32,
    chess960: bool,
    signals: &Signals,
    output: &Output,
) {
    let mut total = u64::from(depth == 0);
    for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
        let Some(nodes) = count(engine, &position.after(mv), depth - 1, signals) else {
            return output.send("info string perft stopped");
        };
        output.send(format_args!("{}: {nodes}", mv.uci(chess960)));
        if output.is_closed() {
            return;
        }
        total += nodes;
    }
    output.send(format_args!("\nNodes searched: {total}"));
}

fn count(
    engine: &mut dyn Backend,
    position: &Position,
    depth: u32,
    signals: &Signals,
) -> Option<u64> {
    match depth {
        _ if signals.is_stopped() => None,
        0 => Some(1),
        1..=PIECE_DEPTH => {
            Some(engine.perft(position, depth).iter().map(|&(_, nodes)| nodes).sum())
        }
        _ => position
            .legal_moves()
            .iter()
            .map(|&mv| count(engine, &position.after(mv), depth - 1, signals))
            .sum(),
    }
}
