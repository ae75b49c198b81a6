//! The command `go`: its parameters, and the search that answers it.

use std::fmt::Write;
use std::iter::Peekable;
use std::thread;
use std::time::Duration;

use super::backend::Backend;
use super::output::{Output, info};
use crate::chess::notation::text::excerpt;
use crate::chess::{Color, Depth, Game, Move, Position, Square};
use crate::eval::win_rate;
use crate::personality::{WinRate, one_line};
use crate::search::{InfoLine, PlayerClock, SearchLimits, Signals};

/// The first iterations take less time than a write each, so their lines go out together.
const BATCHING_TIME: Duration = Duration::from_millis(2);
/// The longest time, about 30 years: beyond any clock, and far from overflow.
const MAX_MILLISECONDS: u64 = 1 << 40;
pub const NO_MOVE: &str = "(none)";
const NUMBERED: [&str; 10] = [
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "movetime",
    "depth",
    "nodes",
    "softnodes",
    "mate",
];

#[derive(Default)]
pub struct GoCommand {
    pub limits: SearchLimits,
    pub infinite: bool,
    pub ponder: bool,
    /// What was wrong with the command. It is answered all the same.
    pub complaints: Vec<String>,
}

impl GoCommand {
    pub fn parse(arguments: &str, position: &Position) -> GoCommand {
        let mut go = GoCommand::default();
        let mut numbers = [None; NUMBERED.len()];
        let mut words = arguments.split_whitespace().peekable();
        while let Some(word) = words.next() {
            match (word, NUMBERED.iter().position(|&name| name == word)) {
                (_, Some(index)) => numbers[index] = Some(go.read_number(word, &mut words)),
                ("infinite", _) => go.infinite = true,
                ("ponder", _) => go.ponder = true,
                ("searchmoves", _) => go.read_moves(position, &mut words),
                _ => go.complaints.push(format!("`go` has no parameter `{}`", excerpt(word))),
            }
        }
        go.set_limits(numbers, position.side_to_move());
        go
    }

    /// Negative numbers count as zero. So does a missing one, lest the search never end.
    fn read_number<'a>(
        &mut self,
        name: &str,
        words: &mut Peekable<impl Iterator<Item = &'a str>>,
    ) -> u64 {
        let number = words.next_if_map(|word| word.parse::<f64>().map_err(|_| word));
        if number.is_none() {
            self.complaints.push(format!("`{name}` needs a number"));
        }
        number.unwrap_or(0.0) as u64
    }

    fn read_moves<'a>(
        &mut self,
        position: &Position,
        words: &mut Peekable<impl Iterator<Item = &'a str>>,
    ) {
        while let Some(word) = words.next_if(|word| word.get(..2).and_then(Square::parse).is_some())
        {
            match position.parse_uci(word) {
                Some(mv) if self.limits.root_moves.contains(&mv) => {}
                Some(mv) => self.limits.root_moves.push(mv),
                None => {
                    self.complaints.push(format!("searchmoves: `{}` is not legal", excerpt(word)))
                }
            }
        }
    }

    fn set_limits(&mut self, numbers: [Option<u64>; NUMBERED.len()], side: Color) {
        let [wtime, btime, winc, binc, moves_to_go, movetime, depth, nodes, soft_nodes, mate] =
            numbers;
        let time = |milliseconds: u64| Duration::from_millis(milliseconds.min(MAX_MILLISECONDS));
        let count = |number: u64| number.clamp(1, Depth::MAX.0 as u64) as u32;
        let (own, other, increment) =
            if side == Color::White { (wtime, btime, winc) } else { (btime, wtime, binc) };
        let limits = &mut self.limits;
        // Any sign of a clock means that the GUI is waiting for a move.
        limits.clock = own.or(other).or(increment).map(|remaining| PlayerClock {
            remaining: time(remaining),
            increment: time(increment.unwrap_or(0)),
            moves_to_go: moves_to_go.filter(|&moves| moves > 0).map(count),
        });
        limits.movetime = movetime.map(time);
        limits.depth = depth.map(|depth| Depth(count(depth) as i32));
        limits.mate = mate.map(count);
        limits.nodes = nodes;
        limits.soft_nodes = soft_nodes;
    }

    /// Whether the user wants the engine's own opinion, which a book move is not.
    pub fn is_analysis(&self) -> bool {
        self.infinite
            || self.limits.mate.is_some()
            || self.limits.multi_pv > 1
            || !self.limits.root_moves.is_empty()
    }
}

/// One search, ready for the engine's thread.
pub struct SearchJob {
    pub game: Game,
    pub limits: SearchLimits,
    pub infinite: bool,
    pub chess960: bool,
    pub win_rate: Option<WinRate>,
}

impl SearchJob {
    /// Reports as it goes, and returns what is left to send, ending in `bestmove`.
    pub fn run(&self, engine: &mut dyn Backend, signals: &Signals, output: &Output) -> String {
        let mut unsent = String::new();
        let mut last_report = String::new();
        let ponders = signals.is_pondering();
        let outcome = engine.search(&self.game, &self.limits, signals, &mut |line| {
            let info = info(line, self.chess960, self.chances(line));
            let tables = self.limits.tablebases.tables.iter();
            for complaint in tables.flat_map(|tables| tables.take_complaints()) {
                unsent += &format!("info string warning: {}\n", one_line(&complaint));
            }
            writeln!(unsent, "{info}").expect("a string takes any text");
            if ponders {
                if line.multi_pv == 1 {
                    last_report.clear();
                }
                writeln!(last_report, "{info}").expect("a string takes any text");
            }
            if line.time >= BATCHING_TIME || holds_move(self.infinite, signals) {
                output.send(unsent.trim_end());
                unsent.clear();
            }
            if output.is_closed() {
                signals.stop();
            }
        });
        wait_to_move(self.infinite, signals);
        if unsent.is_empty() {
            // A GUI may ignore all that came before its `ponderhit`, and so have no score.
            unsent = last_report;
        }
        let name = |mv: Move| mv.uci(self.chess960).to_string();
        let best = outcome.best.map_or(NO_MOVE.to_string(), name);
        let ponder = outcome.ponder.map(|mv| format!(" ponder {}", name(mv))).unwrap_or_default();
        format!("{unsent}bestmove {best}{ponder}")
    }

    /// The thousandths of a win, a draw and a loss, if they are to be shown.
    fn chances(&self, line: &InfoLine) -> Option<[i32; 3]> {
        let model = self.win_rate?;
        Some(if line.is_tablebase_draw {
            [0, 1000, 0]
        } else {
            win_rate::per_mille(model, line.score, self.game.position())
        })
    }
}

fn holds_move(infinite: bool, signals: &Signals) -> bool {
    (infinite || signals.is_pondering()) && !signals.is_stopped()
}

/// After `go infinite` or `go ponder`, `bestmove` may come only when the GUI asks for it.
pub fn wait_to_move(infinite: bool, signals: &Signals) {
    while holds_move(infinite, signals) {
        thread::park();
    }
}
