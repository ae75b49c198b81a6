//! One thread's state, and its elementary acts: playing a move, evaluating, watching the limits.

use super::clock::TimeManager;
use super::heuristics::States;
use super::heuristics::tablebases::Probing;
use super::pv::PvTable;
use super::root_moves::RootMoves;
use super::stack::{PrevMove, Stack, StackFrame};
use super::stats::{Stats, count, trace};
use super::tt::TranspositionTable;
use super::{Board, Config, Signals};
use crate::chess::{Depth, Game, Move, MoveSets, Ply, Position, Rules, Score};
use crate::eval::{Evaluator, LazyEval};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A step of a node: it either settles the node's score or lets the next step run.
pub type Step<T = ()> = ControlFlow<Score, T>;

/// Nodes between looks at the clock.
const POLL_INTERVAL: u64 = 512;

/// The counters of all threads, on cache lines of their own since every thread writes to them.
#[derive(Default)]
#[repr(align(128))]
pub struct SharedState {
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
}

/// What each thread is told of a search.
#[derive(Clone)]
pub struct SearchParams {
    pub table: TranspositionTable,
    pub probing: Probing,
    pub node_limit: Option<u64>,
}

pub struct Worker<P: Config> {
    pub p: P,
    pub board: P::Board,
    pub lists: P::MoveLists,
    pub move_sets: MoveSets,
    pub evaluator: P::Evaluator,
    pub tt: TranspositionTable,
    pub stack: Stack,
    /// What the heuristics remember; only they can look inside.
    pub state: States<P>,
    pub pv: PvTable,
    /// The best root moves of the last finished iteration, one for each line of MultiPV.
    pub lines: RootMoves,
    pub stats: Stats,
    #[cfg(feature = "trace")]
    pub recorder: Option<Box<super::trace::Recorder>>,
    pub timer: TimeManager,
    pub ply: Ply,
    pub seldepth: Ply,
    pub iteration: Depth,
    /// The ply of the last null move, or else of the oldest position kept from the game.
    first_repeatable_ply: i32,
    /// Once set, scores mean nothing, and every node returns without storing or learning.
    aborted: bool,
    nodes: u64,
    nodes_shared: u64,
    next_poll: u64,
    node_limit: u64,
    pub shared: Arc<SharedState>,
    pub probing: Probing,
}

impl<P: Config> Worker<P> {
    pub fn new(p: P, table: TranspositionTable, shared: Arc<SharedState>) -> Box<Self> {
        Box::new(Self {
            board: P::Board::new(&Position::start(P::Rules::VARIANT)),
            lists: P::MoveLists::default(),
            move_sets: MoveSets::default(),
            evaluator: P::Evaluator::new(&p),
            tt: table,
            stack: Stack::default(),
            state: States::new(&p),
            pv: PvTable::new(),
            lines: RootMoves::new(),
            stats: Stats::default(),
            #[cfg(feature = "trace")]
            recorder: None,
            timer: TimeManager::untimed(&Signals::default()),
            ply: Ply::ROOT,
            seldepth: Ply::ROOT,
            iteration: Depth::HORIZON,
            first_repeatable_ply: 0,
            aborted: false,
            nodes: 0,
            nodes_shared: 0,
            next_poll: 0,
            node_limit: 0,
            shared,
            probing: Probing::default(),
            p,
        })
    }

    /// Gives the live twin new values. A new game must follow.
    pub fn set_personality(&mut self, p: P) {
        if p.weights() != self.p.weights() {
            self.evaluator = P::Evaluator::new(&p);
        }
        self.p = p;
    }

    /// Clears the histories and caches of earlier searches.
    pub fn new_game(&mut self) {
        self.evaluator.clear();
        self.state = States::new(&self.p);
    }

    pub fn begin(&mut self, game: &Game, params: SearchParams, timer: TimeManager) {
        debug_assert_eq!(self.ply, Ply::ROOT, "the last search took back every move");
        self.lines.clear();
        self.board.reset(game.position());
        self.evaluator.set_root(&self.p, game.position());
        self.first_repeatable_ply = -self.stack.begin(game);
        self.state.clear(&self.p, game.position());
        self.tt = params.table;
        self.probing = params.probing;
        self.timer = timer;
        self.node_limit = params.node_limit.unwrap_or(u64::MAX);
        self.next_poll = POLL_INTERVAL.min(self.node_limit);
        self.nodes = 0;
        self.nodes_shared = 0;
        self.aborted = false;
    }

    /// The nodes of this thread in this search.
    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    #[inline(always)]
    pub fn is_aborted(&self) -> bool {
        self.aborted
    }

    #[inline(always)]
    pub fn position(&self) -> &Position {
        self.board.position()
    }

    #[inline(always)]
    pub fn frame(&self) -> &StackFrame {
        &self.stack[self.ply]
    }

    /// The opponent's last move.
    #[inline(always)]
    pub fn prev_move(&self) -> PrevMove {
        self.stack.prev_move(&self.p, self.ply, 1)
    }

    /// Runs `search` with a legal move on the board.
    #[inline(always)]
    pub fn with_move<T>(&mut self, mv: Move, search: impl FnOnce(&mut Self) -> T) -> Step<T> {
        debug_assert!(self.position().is_legal::<P::Rules>(mv), "{mv:?} in {:?}", self.position());
        let piece = self.position().moved_piece(mv);
        self.evaluator.make(&self.p, self.board.position(), mv);
        let undo = self.board.make(mv);
        self.descend(PrevMove::Real(piece, mv));
        let result = search(self);
        trace!(self, unmake());
        self.ply.0 -= 1;
        self.board.unmake(mv, &undo);
        self.evaluator.unmake();
        debug_assert_eq!(self.position().key(), self.frame().key);
        self.unless_aborted(result)
    }

    /// Runs `search` after a null move.
    #[inline(always)]
    pub fn with_null_move<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> Step<T> {
        debug_assert!(!self.position().in_check());
        let undo = self.board.make_null();
        self.descend(PrevMove::Null);
        let earlier = std::mem::replace(&mut self.first_repeatable_ply, self.ply.get());
        let result = search(self);
        self.first_repeatable_ply = earlier;
        trace!(self, unmake());
        self.ply.0 -= 1;
        self.board.unmake_null(&undo);
        self.unless_aborted(result)
    }

    #[inline(always)]
    pub fn unless_aborted<T>(&self, result: T) -> Step<T> {
        if self.aborted { Break(Score::DRAW) } else { Continue(result) }
    }

    /// Nodes are counted here, so a position that is searched again in place counts once.
    #[inline(always)]
    fn descend(&mut self, prev_move: PrevMove) {
        debug_assert!(self.ply < Ply::MAX);
        self.ply = self.ply.next();
        self.seldepth = self.seldepth.max(self.ply);
        self.stack.enter(&self.p, self.ply, self.board.position().key(), prev_move);
        self.hand_over_credits();
        self.nodes += 1;
        trace!(self, make(prev_move));
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// How far back a repetition could lie.
    #[inline(always)]
    pub fn reversible_plies(&self) -> u8 {
        (self.ply.get() - self.first_repeatable_ply).min(self.position().halfmove_clock().into())
            as u8
    }

    /// Brings the next look at the clock forward, after work that takes far longer than a node.
    pub fn poll_soon(&mut self) {
        self.next_poll = self.next_poll.min(self.nodes + POLL_INTERVAL / 32);
    }

    #[cold]
    fn poll(&mut self) {
        let left = self.node_limit.saturating_sub(self.total_nodes());
        self.aborted |= left == 0 || self.timer.must_abort();
        self.next_poll = self.nodes + POLL_INTERVAL.min(left);
    }

    /// Adds this thread's newest nodes to those of all threads, and returns the total.
    pub fn total_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    /// The evaluator's score, which may stop early if it is far outside the window.
    #[inline(always)]
    pub fn lazy_eval(&mut self, alpha: Score, beta: Score) -> LazyEval {
        let lazy_eval =
            self.evaluator.evaluate::<P::Rules>(&self.p, self.board.position(), alpha, beta);
        debug_assert!(!lazy_eval.score.is_decisive());
        debug_assert!(lazy_eval.exact || lazy_eval.score <= alpha || lazy_eval.score >= beta);
        if self.p.lazy_eval().enabled {
            count!(self, "lazy_eval", "the evaluation stopped early", !lazy_eval.exact;
                "[the evaluation stopped early at {}, far outside the window|]", lazy_eval.score);
        }
        if lazy_eval.exact {
            self.sample_eval(lazy_eval.score);
        }
        lazy_eval
    }

    pub fn evaluate(&mut self) -> Score {
        self.lazy_eval(-Score::INFINITE, Score::INFINITE).score
    }

    pub fn count_moves(&self) -> i32 {
        self.position().count_moves::<P::Rules>()
    }
}
