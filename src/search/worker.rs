//! One thread's state, and its elementary acts: playing a move, evaluating, watching the limits.

use super::clock::Timer;
use super::heuristics::attacked_squares::AttackedSquares;
use super::heuristics::correction::Corrections;
use super::heuristics::history_tables::Histories;
use super::heuristics::killers::Killers;
use super::pv::Variations;
use super::stats::{Event, Stats};
use super::table::Table;
use super::{Board, Config, Signals};
use crate::chess::{Depth, Game, Move, Piece, Ply, Position, Rules, Score};
use crate::eval::{Estimate, Evaluator};
use crate::personality::QuiescenceRule;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A step of a node: it either settles the node's score or lets the next step run.
pub type Step<T = ()> = ControlFlow<Score, T>;

/// Nodes between looks at the clock.
const POLL_INTERVAL: u64 = 512;

/// What is remembered of one position on the current path.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub key: u64,
    /// The move that led here, and the man that made it; none after a null move. Kept only if
    /// `Worker::recalls_moves` names a heuristic that reads it.
    pub prev_move: Option<(Piece, Move)>,
    /// The static score, where a heuristic needs it and the side to move is not in check.
    pub eval: Option<Score>,
    pub killers: Killers,
    /// The best move of the last search here, for internal iterative deepening.
    pub best_move: Option<Move>,
    /// Whether the move that led here was extended.
    pub extended: bool,
    /// The plies by which that move is reduced, until the node has taken note.
    pub reduction: u8,
}

/// The path's frames. Indices wrap, so the game before the root lies at the far end.
pub struct Frames {
    path: [Frame; 256],
    /// Apart from the rest, which the search for repetitions walks through.
    attacked: [AttackedSquares; 256],
}

impl Frames {
    fn new() -> Self {
        Self { path: [Frame::default(); 256], attacked: [AttackedSquares::default(); 256] }
    }

    #[inline(always)]
    pub fn attacked(&self, ply: Ply) -> &AttackedSquares {
        &self.attacked[ply.index()]
    }

    #[inline(always)]
    pub fn attacked_at(&mut self, ply: Ply) -> &mut AttackedSquares {
        &mut self.attacked[ply.index()]
    }

    #[inline(always)]
    pub fn at(&mut self, ply: Ply) -> &mut Frame {
        &mut self.path[ply.index()]
    }

    #[inline(always)]
    pub fn before(&self, ply: Ply, plies: u8) -> &Frame {
        &self.path[usize::from(ply.0.wrapping_sub(plies))]
    }

    /// The move played `plies` before the one now to be chosen: 1 is the opponent's last.
    #[inline(always)]
    pub fn move_before(&self, ply: Ply, plies: u8) -> Option<(Piece, Move)> {
        self.before(ply, plies - 1).prev_move
    }

    /// Returns how many positions before the root it keeps.
    fn begin(&mut self, game: &Game) -> i32 {
        self.path.fill(Frame::default());
        let reversible =
            usize::from(game.position().halfmove_clock()).min(game.moves().len()).min(100);
        for (back, position) in game.positions().iter().rev().take(reversible + 1).enumerate() {
            self.path[(256 - back) % 256].key = position.key();
        }
        reversible as i32
    }
}

pub struct Worker<P: Config> {
    pub p: P,
    pub board: P::Board,
    pub lists: P::MoveLists,
    pub evaluator: P::Evaluator,
    pub table: Table,
    pub histories: Histories<P::History>,
    pub corrections: Corrections,
    pub frames: Frames,
    pub variations: Variations,
    pub stats: Stats,
    pub timer: Timer,
    pub ply: Ply,
    pub seldepth: Ply,
    pub iteration: Depth,
    pub root_balance: i32,
    /// No null move is tried before this ply.
    pub first_null_ply: Ply,
    /// That of the last null move, or else of the oldest position kept from the game.
    first_repeatable_ply: i32,
    /// Double extensions on the current path.
    pub double_extensions: i32,
    /// The score of the last search in this game.
    pub previous_score: Option<Score>,
    /// Once set, scores mean nothing, and every node returns without storing or learning.
    pub aborted: bool,
    pub nodes: u64,
    nodes_shared: u64,
    next_poll: u64,
    node_limit: u64,
    team_nodes: Arc<AtomicU64>,
}

impl<P: Config> Worker<P> {
    pub fn new(p: P, table: Table, team_nodes: Arc<AtomicU64>) -> Box<Self> {
        Box::new(Self {
            board: P::Board::new(&Position::start(P::Rules::VARIANT)),
            lists: P::MoveLists::default(),
            evaluator: P::Evaluator::new(&p),
            table,
            histories: Histories::new(&p),
            corrections: Corrections::new(p.correction_history().enabled),
            frames: Frames::new(),
            variations: Variations::new(),
            stats: Stats::default(),
            timer: Timer::untimed(&Signals::default()),
            ply: Ply::ROOT,
            seldepth: Ply::ROOT,
            iteration: Depth::HORIZON,
            root_balance: 0,
            first_null_ply: Ply::ROOT,
            first_repeatable_ply: 0,
            double_extensions: 0,
            previous_score: None,
            aborted: false,
            nodes: 0,
            nodes_shared: 0,
            next_poll: 0,
            node_limit: 0,
            team_nodes,
            p,
        })
    }

    /// Forgets all that earlier searches taught.
    pub fn new_game(&mut self) {
        self.evaluator.clear();
        self.histories.clear();
        self.corrections.clear();
        self.previous_score = None;
    }

    pub fn begin(&mut self, game: &Game, table: &Table, timer: Timer, node_limit: Option<u64>) {
        self.board.reset(game.position());
        self.evaluator.set_root(&self.p, game.position());
        self.first_repeatable_ply = -self.frames.begin(game);
        self.age_history();
        self.table = table.clone();
        self.timer = timer;
        self.root_balance = game.position().material_balance();
        self.node_limit = node_limit.unwrap_or(u64::MAX);
        self.next_poll = POLL_INTERVAL.min(self.node_limit);
        (self.nodes, self.nodes_shared, self.aborted) = (0, 0, false);
    }

    #[inline(always)]
    pub fn position(&self) -> &Position {
        self.board.position()
    }

    #[inline(always)]
    pub fn frame(&self) -> &Frame {
        self.frames.before(self.ply, 0)
    }

    /// Runs `search` with a legal move on the board.
    #[inline(always)]
    pub fn with_move<T>(&mut self, mv: Move, search: impl FnOnce(&mut Self) -> T) -> Step<T> {
        let piece = self.position().moved_piece(mv);
        self.evaluator.make(&self.p, self.board.position(), mv);
        let undo = self.board.make(mv);
        self.descend(Some((piece, mv)));
        let result = search(self);
        self.ply.0 -= 1;
        self.board.unmake(mv, &undo);
        self.evaluator.unmake();
        self.unless_aborted(result)
    }

    /// Runs `search` after a null move.
    #[inline(always)]
    pub fn with_null_move<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> Step<T> {
        let undo = self.board.pass();
        self.descend(None);
        let earlier = std::mem::replace(&mut self.first_repeatable_ply, self.ply.get());
        let result = search(self);
        self.first_repeatable_ply = earlier;
        self.ply.0 -= 1;
        self.board.unpass(&undo);
        self.unless_aborted(result)
    }

    #[inline(always)]
    pub fn unless_aborted<T>(&self, result: T) -> Step<T> {
        if self.aborted { Break(Score::DRAW) } else { Continue(result) }
    }

    /// Nodes are counted here, so a position that is searched again in place counts once.
    #[inline(always)]
    fn descend(&mut self, prev_move: Option<(Piece, Move)>) {
        self.ply = self.ply.next();
        self.seldepth = self.seldepth.max(self.ply);
        let recalls_moves = self.recalls_moves();
        let frame = self.frames.at(self.ply);
        (frame.key, frame.extended) = (self.board.position().key(), false);
        if recalls_moves {
            frame.prev_move = prev_move;
        }
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    #[inline(always)]
    fn recalls_moves(&self) -> bool {
        let p = &self.p;
        p.null_move().enabled
            || p.continuation_history().enabled
            || p.correction_history().enabled
            || p.fail_low_bonus().enabled
            || p.quiescence().rule != QuiescenceRule::Captures
    }

    /// How far back a repetition could lie.
    #[inline(always)]
    pub fn reversible_plies(&self) -> u8 {
        (self.ply.get() - self.first_repeatable_ply).min(self.position().halfmove_clock().into())
            as u8
    }

    #[cold]
    fn poll(&mut self) {
        let left = self.node_limit.saturating_sub(self.team_nodes());
        self.aborted |= left == 0 || self.timer.must_abort();
        self.next_poll = self.nodes + POLL_INTERVAL.min(left);
    }

    /// Adds this thread's newest nodes to those of all threads, and returns the total.
    pub fn team_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.team_nodes.fetch_add(fresh, Relaxed) + fresh
    }

    /// The evaluator's score, which may stop early if it is far outside the window.
    #[inline(always)]
    pub fn estimate(&mut self, alpha: Score, beta: Score) -> Estimate {
        let estimate =
            self.evaluator.evaluate::<P::Rules>(&self.p, self.board.position(), alpha, beta);
        if self.p.lazy_eval().enabled {
            self.stats.count(Event::LazyEval, !estimate.exact);
        }
        estimate
    }

    pub fn evaluate(&mut self) -> Score {
        self.estimate(-Score::INFINITE, Score::INFINITE).score
    }

    pub fn count_moves(&self) -> i32 {
        self.position().count_moves::<P::Rules>()
    }

    /// The score of a position with no legal move.
    #[inline(always)]
    pub fn no_move_score(&self) -> Score {
        if self.position().in_check() { Score::mated_in(self.ply) } else { self.draw_score() }
    }
}
