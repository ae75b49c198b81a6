//! Extensions for threats, most of them read off a null move that failed low.

use crate::chess::{AllMoves, Depth, Score};
use crate::personality::Detection;
use crate::search::Config;
use crate::search::node::{Node, Window};
use crate::search::stats::count;
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::Continue;

/// Whatever scores below this after a null move is being mated.
const SHIFTED_WINDOW: Score = Score(-Score::MATE.0 / 2);

impl<P: Config> Worker<P> {
    /// The null move's window: null at beta, unless an extension needs to know how far it fails.
    #[inline(always)]
    pub fn null_window(&mut self, node: &mut Node) -> Window {
        let mut window = Window::at_least(node.window.beta);
        let deep_search = self.p.deep_search();
        if self.looks_for_mate_by(Detection::FullWindow, node) {
            window.alpha = -Score::INFINITE;
        } else if deep_search.full_window && self.is_deep_search_candidate(node) {
            window.alpha = (node.window.alpha - deep_search.margin).max(-Score::INFINITE);
        }
        window
    }

    /// Follows a null move that scored `null_score` in a search of `depth`.
    #[inline(always)]
    pub fn extend_for_threats(&mut self, node: &mut Node, null_score: Score, depth: Depth) -> Step {
        node.threatened = self.finds_deep_threat(node, null_score)
            || self.finds_mate_threat(node, null_score, depth)?
            || self.finds_material_threat(node, null_score, depth)?;
        Continue(())
    }

    #[inline(always)]
    pub fn look_for_mate_in_one(&mut self, node: &mut Node) {
        if self.looks_for_mate_by(Detection::Static, node) && !node.in_check && !node.threatened {
            let threatened = self.opponent_could_mate_in_one();
            node.threatened = count!(self, "mate_threat", "the node was extended", threatened;
                "[the opponent threatens mate in one, so every move is extended|]");
        }
    }

    #[inline(never)]
    fn opponent_could_mate_in_one(&self) -> bool {
        let passed = self.position().passed();
        let mut mates = false;
        passed.generate::<P::Rules, AllMoves>(&mut |mv| {
            mates = mates || passed.gives_check(mv) && passed.after(mv).is_checkmate();
        });
        mates
    }

    /// Donninger's conditions, all but the null move's result.
    #[inline(always)]
    fn is_deep_search_candidate(&mut self, node: &mut Node) -> bool {
        let deep_search = self.p.deep_search();
        deep_search.enabled
            && node.depth <= deep_search.depth
            && (!deep_search.limit_plies || self.is_early_in_path())
            && !self.frame().extended
            && self.raw_eval(node) >= node.window.beta
    }

    #[inline(always)]
    fn finds_deep_threat(&mut self, node: &mut Node, null_score: Score) -> bool {
        self.is_deep_search_candidate(node)
            && {
                let fails_far = null_score + self.p.deep_search().margin <= node.window.alpha;
                count!(self, "deep_search", "the node was extended", fails_far;
                "passing lost [at least {} against alpha {}, so every move is extended|too little to show a threat]",
                self.p.deep_search().margin, node.window.alpha)
            }
    }

    #[inline(always)]
    fn finds_mate_threat(&mut self, node: &Node, null_score: Score, depth: Depth) -> Step<bool> {
        let detection = self.p.mate_threat().detection;
        if detection == Detection::Static || !self.looks_for_mate_by(detection, node) {
            return Continue(false);
        }
        let threatened = null_score.is_loss()
            || detection == Detection::ShiftedWindow
                && self.null_move_scores_below(SHIFTED_WINDOW, depth)?;
        Continue(count!(self, "mate_threat", "the node was extended", threatened;
            "[passing gets mated, so every move is extended|]"))
    }

    #[inline(always)]
    fn finds_material_threat(
        &mut self,
        node: &mut Node,
        null_score: Score,
        depth: Depth,
    ) -> Step<bool> {
        let threat = self.p.threat_extension();
        if !threat.enabled || !self.may_extend_for_threat(node, threat.min_depth, threat.max_depth)
        {
            return Continue(false);
        }
        let floor = (self.raw_eval(node).min(node.window.alpha) - threat.margin).clamp_to_eval();
        let threatened = null_score <= floor || self.null_move_scores_below(floor + 1, depth)?;
        Continue(count!(self, "threat_extension", "the node was extended", threatened;
            "passing scores [at most {}, so every move is extended|above {}, which shows no threat]",
            floor, floor))
    }

    #[inline(always)]
    fn null_move_scores_below(&mut self, score: Score, depth: Depth) -> Step<bool> {
        Continue(self.null_search(Window::at_least(score), depth)? < score)
    }

    #[inline(always)]
    fn looks_for_mate_by(&self, detection: Detection, node: &Node) -> bool {
        let mate_threat = self.p.mate_threat();
        mate_threat.enabled
            && mate_threat.detection == detection
            && self.may_extend_for_threat(node, mate_threat.min_depth, mate_threat.max_depth)
    }

    /// A node is not extended twice: once for the move into it, and again for a threat.
    #[inline(always)]
    fn may_extend_for_threat(&self, node: &Node, min_depth: i32, max_depth: i32) -> bool {
        node.depth.within(min_depth, max_depth) && self.is_early_in_path() && !self.frame().extended
    }

    /// Heinz's limit, which keeps the tree from exploding while threat follows threat.
    #[inline(always)]
    pub fn is_early_in_path(&self) -> bool {
        self.ply.get() < 2 * self.iteration.0
    }
}
