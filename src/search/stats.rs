//! How often each heuristic is tried and succeeds. Without the `stats` feature there are no counters.

use std::fmt;

macro_rules! events {
    ($($event:ident $name:literal $success:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Event { $($event,)* }

        /// Each event's switch, and what counts as its success.
        const EVENTS: &[(&str, &str)] = &[$(($name, $success),)*];
    };
}

events! {
    TableProbe "tt" "the position was found",
    TableCutoff "tt (cutoff)" "the entry settled the node",
    TableEval "tt_eval" "the entry's score was the better guess",
    FirstMove "move ordering" "a cutoff came from the first move",
    MvvLva "mvv_lva" "a capture that cut was the first move",
    Staging "staged_generation" "a cutoff came before the quiet moves were listed",
    Killer "killers" "the killer cut",
    History "history" "a quiet cutoff had a good history",
    ContinuationHistory "continuation_history" "a quiet cutoff had a good history",
    AttackHistory "attack_history" "a quiet cutoff had a good history",
    FailLowBonus "fail_low_bonus" "the move before was rewarded",
    CaptureHistory "capture_history" "a capture cutoff had a good history",
    Correction "correction_history" "it brought the score nearer",
    SeeOrdering "see_ordering" "the capture was put off",
    Scout "search.algorithm" "the null window needed no second search",
    LazyEval "lazy_eval" "the evaluation stopped early",
    StandPat "quiescence" "standing pat cut",
    Delta "delta_pruning" "the move was skipped",
    QuiescenceSee "quiescence_see" "the move was skipped",
    NullMove "null_move" "it failed high",
    NullVerification "null_verification" "the cutoff was confirmed",
    DeepSearch "deep_search" "the node was extended",
    MateThreat "mate_threat" "the node was extended",
    Threat "threat_extension" "the node was extended",
    Check "check_extension" "the move was extended",
    Recapture "recapture_extension" "the move was extended",
    Pawn "pawn_extension" "the move was extended",
    SingleReply "single_reply_extension" "the move was extended",
    Singular "singular_extension" "the move was extended",
    Double "double_extension" "the move was extended twice",
    Negative "negative_extension" "the move was reduced",
    MultiCut "multi_cut" "the node was cut",
    Futility "futility" "the node was futile",
    ExtendedFutility "extended_futility" "the node was futile",
    Razoring "razoring" "the node lost a ply",
    EvalRazoring "eval_razoring" "the node was cut",
    EvalFutility "eval_futility" "quiet moves were skipped",
    ReverseFutility "reverse_futility" "the node was cut",
    Probcut "probcut" "the node was cut",
    LateMovePruning "late_move_pruning" "quiet moves were skipped",
    SeePruning "see_pruning" "the move was skipped",
    HistoryPruning "history_pruning" "the move was skipped",
    Reduction "late_move_reductions" "the reduced search was enough",
    AdaptiveResearch "adaptive_research" "the depth was changed",
    Hindsight "hindsight" "the depth was changed",
    Improving "improving" "the static score had risen",
    InternalDeepening "internal_deepening" "it found a move",
    InternalReduction "internal_reduction" "the node was reduced",
    UpcomingRepetition "upcoming_repetition" "a repetition was at hand",
    MateDistance "mate_distance" "the node was cut",
    MateSolver "mate_solver" "a mate was proven",
    Recognizer "recognizers" "the ending was known",
    Aspiration "aspiration" "the score fell inside the window",
    LazyAlpha "lazy_alpha" "a new best move was left unresolved",
}

const COUNTED: usize = if cfg!(feature = "stats") { EVENTS.len() } else { 0 };

/// Tries and successes for each event.
#[derive(Clone)]
pub struct Stats([[u64; 2]; COUNTED]);

#[cfg(not(feature = "stats"))]
static_assertions::assert_eq_size!(Stats, ());

impl Default for Stats {
    fn default() -> Self {
        Self([[0; 2]; COUNTED])
    }
}

impl Stats {
    /// Counts one try, and passes `succeeded` through.
    #[inline(always)]
    pub(super) fn count(&mut self, event: Event, succeeded: bool) -> bool {
        if let Some([tries, successes]) = self.0.get_mut(event as usize) {
            *tries += 1;
            *successes += u64::from(succeeded);
        }
        succeeded
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<24}{:>12}{:>12}{:>8}  success", "heuristic", "tried", "succeeded", "rate")?;
        for (&[tries, successes], (name, success)) in self.0.iter().zip(EVENTS) {
            if tries > 0 {
                let rate = 100.0 * successes as f64 / tries as f64;
                write!(f, "\n{name:<24}{tries:>12}{successes:>12}{rate:>7.1}%  {success}")?;
            }
        }
        Ok(())
    }
}
