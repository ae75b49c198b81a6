//! The yardstick for the cost of switches: `by_hand bench DEPTH` visits the nodes that the engine
//! built from `minimal.toml` does. `scripts/overhead.py` compares the two.

mod search;

use std::process::ExitCode;
use std::time::Instant;

use darkswitch::chess::Variant;
use darkswitch::uci::bench_positions;

use search::Search;

fn main() -> ExitCode {
    let Some(depth @ 1..=64) = std::env::args().nth(2).and_then(|text| text.parse().ok()) else {
        eprintln!("usage: by_hand bench DEPTH");
        return ExitCode::from(2);
    };
    let mut nodes = 0;
    let mut seconds = 0.0;
    for position in bench_positions(Variant::Chess) {
        let mut search = Search::new(position);
        let start = Instant::now();
        let score = search.iterative_deepening(depth);
        seconds += start.elapsed().as_secs_f64();
        nodes += search.nodes;
        let best = search.lines[0][0].uci(false);
        println!("seldepth {} {} {best} {score} {}", search.seldepth, search.nodes, position.fen());
    }
    println!("{nodes} nodes {:.0} nps", nodes as f64 / seconds);
    ExitCode::SUCCESS
}
