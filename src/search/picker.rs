//! Hands out a node's moves, best first: the TT move, captures, killers, quiet moves, losing captures.

use super::heuristics::killers::Killers;
use super::heuristics::transposition::prefetches;
use super::lists::Ranked;
use super::worker::Worker;
use super::{Config, MoveLists};
use crate::chess::{Depth, Move};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    Noisy,
    Killers,
    Quiet,
    Losing,
    /// A selector has filled the list.
    Selected,
}

/// Which quiet moves a node still wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quiets {
    All,
    Checks,
    None,
}

/// The list holds the noisy moves, then the quiet ones. Losing captures gather at its front.
///
/// The list is borrowed because its address goes to the generator: were it a field, the whole picker
/// would have to stay in memory, and the compiler could not turn its stages into plain jumps.
pub struct Picker<'a, P: Config> {
    list: &'a mut <P::MoveLists as MoveLists>::List,
    stage: Stage,
    pub tt_move: Option<Move>,
    killers: Killers,
    pub quiets: Quiets,
    /// Whether losing captures wait until after the quiet moves.
    pub defers_losers: bool,
    /// Says whether the children will read the table, and so are worth prefetching.
    pub child_depth: Depth,
    has_noisy: bool,
    next: usize,
    noisy_end: usize,
    losing_end: usize,
}

impl<'a, P: Config> Picker<'a, P> {
    #[inline(always)]
    pub fn new(list: &'a mut <P::MoveLists as MoveLists>::List, tt_move: Option<Move>) -> Self {
        Self {
            list,
            stage: Stage::TtMove,
            tt_move,
            killers: Killers::default(),
            quiets: Quiets::All,
            defers_losers: true,
            child_depth: Depth::HORIZON,
            has_noisy: false,
            next: 0,
            noisy_end: 0,
            losing_end: 0,
        }
    }

    #[inline(always)]
    pub fn close(&self, worker: &mut Worker<P>) {
        worker.lists.close(self.list);
    }

    /// Offers just these moves, in their order but for the TT move.
    #[inline(always)]
    pub fn offer_only(&mut self, worker: &mut Worker<P>, moves: &[Move]) {
        for (place, &mv) in (0..).zip(moves) {
            let priority = if Some(mv) == self.tt_move { 1 } else { -place };
            worker.lists.push(self.list, Ranked::new(mv, priority));
        }
        self.stage = Stage::Selected;
    }

    #[inline(always)]
    pub fn has_reached_quiets(&self) -> bool {
        matches!(self.stage, Stage::Quiet | Stage::Losing)
    }

    #[inline(always)]
    pub fn gave_killer(&self) -> bool {
        self.stage == Stage::Killers
    }

    #[inline(always)]
    pub fn next(&mut self, worker: &mut Worker<P>) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if !worker.p.staged_generation().enabled {
                self.generate_noisy(worker);
                self.generate_quiet(worker);
            }
            let legal = self.tt_move.filter(|&mv| worker.position().is_legal::<P::Rules>(mv));
            if let Some(mv) = legal.filter(|&mv| mv.is_noisy() || self.wants_quiet(worker, mv)) {
                return Some(mv);
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::Noisy;
            if worker.p.staged_generation().enabled {
                self.generate_noisy(worker);
            }
        }
        if self.stage == Stage::Noisy {
            if let Some(mv) = self.next_noisy(worker) {
                return Some(mv);
            }
            self.stage = Stage::Killers;
            self.next = 0;
            self.killers = *worker.killers();
        }
        if self.stage == Stage::Killers {
            if let Some(mv) = self.next_killer(worker) {
                return Some(mv);
            }
            self.stage = Stage::Quiet;
            self.next = self.noisy_end;
            if worker.p.staged_generation().enabled {
                self.generate_quiet(worker);
            }
            if prefetches(&worker.p) {
                Ranked::select_best(&mut worker.lists.entries(self.list)[self.noisy_end..]);
            }
        }
        if self.stage == Stage::Quiet {
            if let Some(mv) = self.next_quiet(worker) {
                return Some(mv);
            }
            self.stage = Stage::Losing;
            self.next = 0;
        }
        let selected = self.stage == Stage::Selected;
        let end = if selected { worker.lists.entries(self.list).len() } else { self.losing_end };
        self.take_best(worker, end)
    }

    #[inline(always)]
    fn next_noisy(&mut self, worker: &mut Worker<P>) -> Option<Move> {
        loop {
            // If quiet moves are yet to come, the list's own end saves a bounds check.
            let is_staged = worker.p.staged_generation().enabled;
            let end =
                if is_staged { worker.lists.entries(self.list).len() } else { self.noisy_end };
            let mv = self.take_best(worker, end)?;
            if Some(mv) == self.tt_move {
                continue;
            }
            if !(self.defers_losers && worker.is_losing_capture(mv)) {
                return Some(mv);
            }
            worker.lists.entries(self.list).swap(self.losing_end, self.next - 1);
            self.losing_end += 1;
        }
    }

    #[inline(always)]
    fn next_killer(&mut self, worker: &Worker<P>) -> Option<Move> {
        while self.quiets != Quiets::None {
            let mv = *self.killers.moves(worker.p.killers()).get(self.next)?;
            self.next += 1;
            let legal = Some(mv) != self.tt_move && worker.position().is_legal::<P::Rules>(mv);
            if legal && self.wants_quiet(worker, mv) {
                return Some(mv);
            }
        }
        None
    }

    #[inline(always)]
    fn next_quiet(&mut self, worker: &mut Worker<P>) -> Option<Move> {
        while self.quiets != Quiets::None {
            let end = worker.lists.entries(self.list).len();
            let mv = if prefetches(&worker.p) {
                self.take_selected(worker)
            } else {
                self.take_best(worker, end)
            }?;
            let given =
                Some(mv) == self.tt_move || self.killers.moves(worker.p.killers()).contains(&mv);
            if !given && self.wants_quiet(worker, mv) {
                return Some(mv);
            }
        }
        None
    }

    #[inline(always)]
    fn wants_quiet(&self, worker: &Worker<P>, mv: Move) -> bool {
        match self.quiets {
            Quiets::All => true,
            Quiets::Checks => worker.position().gives_check(mv),
            Quiets::None => false,
        }
    }

    #[inline(always)]
    fn take_best(&mut self, worker: &mut Worker<P>, end: usize) -> Option<Move> {
        let entries = worker.lists.entries(self.list).get_mut(self.next..end)?;
        let best = Ranked::select_best(entries)?;
        self.next += 1;
        Some(best.mv())
    }

    /// Selects one move ahead, so that the next child's entry is fetched during this one's search.
    #[inline(always)]
    fn take_selected(&mut self, worker: &mut Worker<P>) -> Option<Move> {
        let (best, later) =
            worker.lists.entries(self.list).get_mut(self.next..)?.split_first_mut()?;
        let mv = best.mv();
        let following = Ranked::select_best(later);
        self.next += 1;
        if let Some(following) = following {
            worker.prefetch_child(following.mv(), self.child_depth);
        }
        Some(mv)
    }

    /// Lists the noisy moves once; a node may ask for that ahead of time.
    #[inline(always)]
    pub fn generate_noisy(&mut self, worker: &mut Worker<P>) {
        if !std::mem::replace(&mut self.has_noisy, true) {
            self.noisy_end = worker.list_noisy_moves(self.list, self.child_depth);
        }
    }

    #[inline(always)]
    fn generate_quiet(&mut self, worker: &mut Worker<P>) {
        if self.quiets != Quiets::None {
            worker.list_quiet_moves(self.list, self.quiets, self.child_depth);
        }
    }
}
