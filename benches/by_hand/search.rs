//! PVS with quiescence, MVV/LVA and material, written straight down with no switch.
//!
//! It shares only `chess` with the engine, and does what any playing engine must: it keeps the
//! principal variation and the selective depth, knows the draws, and can be stopped.

use std::hint::{black_box, select_unpredictable};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrayvec::ArrayVec;
use darkswitch::chess::{
    MAX_MOVES, MAX_PLY, Move, MoveSets, NoisyMoves, PieceKind, Ply, Position, QuietMoves, Score,
    Standard,
};

const POLL_INTERVAL: u64 = 512;
static STOP: AtomicBool = AtomicBool::new(false);

/// Moves in the low half, under their priorities.
type List = ArrayVec<i32, MAX_MOVES>;

pub struct Search {
    position: Position,
    move_sets: MoveSets,
    keys: [u64; 256],
    ply: Ply,
    stopped: bool,
    pub lines: [ArrayVec<Move, MAX_PLY>; MAX_PLY + 1],
    pub seldepth: u8,
    pub nodes: u64,
}

impl Search {
    pub fn new(position: Position) -> Box<Self> {
        let keys = [position.key(); 256];
        let lines = [const { ArrayVec::new_const() }; _];
        let ply = Ply::ROOT;
        let move_sets = MoveSets::default();
        Box::new(Self {
            position,
            move_sets,
            keys,
            ply,
            stopped: false,
            lines,
            seldepth: 0,
            nodes: 0,
        })
    }

    pub fn iterative_deepening(&mut self, last_depth: i32) -> Score {
        let mut moves = Vec::new();
        for generate in [Self::noisy_moves, Self::quiet_moves] {
            let mut list = List::new();
            generate(self, &mut list);
            moves.extend((0..list.len()).map(|index| pick(&mut list[index..])));
        }
        let mut alpha = -Score::INFINITE;
        for depth in 1..=last_depth {
            alpha = -Score::INFINITE;
            for index in 0..moves.len() {
                let score = self.try_move(moves[index], alpha, Score::INFINITE, depth, index > 0);
                if score > alpha && !self.stopped {
                    alpha = score;
                    self.extend_line(moves[index]);
                    moves[..=index].rotate_right(1);
                }
            }
        }
        alpha
    }

    #[inline(always)]
    fn search(&mut self, alpha: Score, beta: Score, depth: i32) -> Score {
        if depth > 0 {
            self.full_width(alpha, beta, depth)
        } else {
            self.qsearch(alpha, beta, true)
        }
    }

    fn full_width(&mut self, mut alpha: Score, beta: Score, depth: i32) -> Score {
        if let Some(score) = self.enter() {
            return score;
        }
        let is_pv = beta > alpha + 1;
        let mut best = -Score::INFINITE;
        for noisy in [true, false] {
            let mut list = List::new();
            if noisy {
                self.noisy_moves(&mut list)
            } else {
                self.quiet_moves(&mut list)
            }
            for index in 0..list.len() {
                let mv = pick(&mut list[index..]);
                let score = self.try_move(mv, alpha, beta, depth, is_pv && best > -Score::INFINITE);
                if self.stopped || score >= beta {
                    return score;
                }
                best = best.max(score);
                if score > alpha {
                    alpha = score;
                    self.extend_line(mv);
                }
            }
        }
        if best == -Score::INFINITE { self.no_move_score() } else { best }
    }

    #[inline(always)]
    fn try_move(
        &mut self,
        mv: Move,
        alpha: Score,
        beta: Score,
        depth: i32,
        null_window: bool,
    ) -> Score {
        self.with_move(
            mv,
            #[inline(always)]
            |this| {
                if null_window {
                    let score = -this.search(-alpha - 1, -alpha, depth - 1);
                    if score <= alpha || score >= beta {
                        return score;
                    }
                }
                -this.search(-beta, -alpha, depth - 1)
            },
        )
    }

    /// A check is answered in full only at the horizon.
    fn qsearch(&mut self, mut alpha: Score, beta: Score, at_horizon: bool) -> Score {
        if let Some(score) = self.enter() {
            return score;
        }
        let in_check = self.position.in_check();
        let evades = in_check && at_horizon;
        let mut best = -Score::INFINITE;
        if !evades {
            if in_check && self.position.count_moves::<Standard>() == 0 {
                return Score::mated_in(self.ply);
            }
            best = self.evaluate();
            if best >= beta {
                return best;
            }
            alpha = alpha.max(best);
        }
        for noisy in [true, false] {
            let mut list = List::new();
            if noisy {
                self.noisy_moves(&mut list);
            } else if evades {
                self.quiet_moves(&mut list);
            }
            for index in 0..list.len() {
                let mv = pick(&mut list[index..]);
                if is_underpromotion(mv) && !best.is_loss() {
                    continue;
                }
                let score = self.with_move(mv, |this| -this.qsearch(-beta, -alpha, false));
                if self.stopped || score >= beta {
                    return score;
                }
                best = best.max(score);
                if score > alpha {
                    alpha = score;
                    self.extend_line(mv);
                }
            }
        }
        if best == -Score::INFINITE { self.no_move_score() } else { best }
    }

    /// The score of a node that needs no search.
    #[inline(always)]
    fn enter(&mut self) -> Option<Score> {
        self.lines[self.ply.index() % MAX_PLY].clear();
        let position = &self.position;
        if position.halfmove_clock() >= 100 {
            let has_move = position.count_moves::<Standard>() > 0;
            Some(if has_move { Score::DRAW } else { self.no_move_score() })
        } else if self.stopped || position.has_insufficient_material() || self.is_repetition() {
            Some(Score::DRAW)
        } else {
            (self.ply >= Ply::MAX).then(|| self.evaluate())
        }
    }

    /// The root position has come up only once, so a single return to it is no draw yet.
    #[inline(always)]
    fn is_repetition(&self) -> bool {
        let reach = (self.position.halfmove_clock() as u8).min(self.ply.0 - 1);
        let mut back = 4;
        while back <= reach {
            if self.keys[usize::from(self.ply.0 - back)] == self.position.key() {
                return true;
            }
            back += 2;
        }
        false
    }

    #[inline(always)]
    fn with_move(&mut self, mv: Move, search: impl FnOnce(&mut Self) -> Score) -> Score {
        let undo = self.position.make(mv);
        self.ply.0 += 1;
        self.keys[self.ply.index()] = self.position.key();
        self.seldepth = self.seldepth.max(self.ply.0);
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL_INTERVAL) {
            // Nothing here sets the flag, and the compiler must not learn that.
            self.stopped = black_box(&STOP).load(Relaxed);
        }
        let score = search(self);
        self.ply.0 -= 1;
        self.position.unmake(mv, &undo);
        score
    }

    fn extend_line(&mut self, mv: Move) {
        let (lines, deeper) = self.lines.split_at_mut(self.ply.index() + 1);
        let line = &mut lines[self.ply.index()];
        line.clear();
        line.push(mv);
        line.extend(deeper[0].iter().copied());
    }

    fn evaluate(&self) -> Score {
        Score(self.position.material_balance())
    }

    fn no_move_score(&self) -> Score {
        if self.position.in_check() { Score::mated_in(self.ply) } else { Score::DRAW }
    }

    fn noisy_moves(&mut self, list: &mut List) {
        let position = &self.position;
        for mv in self.move_sets.generate::<Standard, NoisyMoves>(position) {
            let mvv_lva = || 8 * position.gain(mv) - position.moved_piece(mv).kind() as i32;
            let priority = if is_underpromotion(mv) { -16_000 } else { mvv_lva() };
            list.push(priority << 16 | i32::from(mv.bits()));
        }
    }

    fn quiet_moves(&mut self, list: &mut List) {
        for mv in self.move_sets.generate::<Standard, QuietMoves>(&self.position) {
            list.push(mv.bits().into());
        }
    }
}

fn is_underpromotion(mv: Move) -> bool {
    mv.promotion().is_some_and(|kind| kind != PieceKind::Queen)
}

fn move_of(entry: i32) -> Move {
    Move::from_bits(entry as u16).unwrap_or(Move::PLACEHOLDER)
}

/// One step of a selection sort.
#[inline(always)]
fn pick(entries: &mut [i32]) -> Move {
    let mut best = entries[0];
    let mut place = 0;
    for (index, &entry) in entries.iter().enumerate().skip(1) {
        (best, place) = select_unpredictable(entry > best, (entry, index), (best, place));
    }
    entries.swap(0, place);
    move_of(best)
}
