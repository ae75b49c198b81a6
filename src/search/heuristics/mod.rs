//! The heuristics, one file per family. Each is a method of the worker that reads its own switch.

mod attacked_squares;
mod correction;
mod draws;
mod dual_credit;
mod eval_sampling;
mod extensions;
mod futility;
pub mod history;
mod history_bonuses;
pub mod history_tables;
mod internal_search;
pub mod killers;
mod levels;
mod mate_solver;
mod mean_aspiration;
mod move_pruning;
mod node_pruning;
mod null_move;
mod ordering;
mod recognizers;
mod reductions;
mod singular;
pub mod static_eval;
pub mod tablebases;
mod threat_extensions;
mod timing;
pub mod transposition;
mod upcoming_repetition;
mod variation;
pub mod voting;

pub use levels::ELO_RANGE;

// What each family remembers. Its fields are private to its file.
super::state::states! {
    attacked_squares: attacked_squares::AttackedAtPly,
    correction: correction::Corrections,
    dual_credit: dual_credit::Credits,
    eval_sampling: eval_sampling::EvalSamples,
    extensions: extensions::RootBalance,
    history: history_tables::Histories<P::History>,
    internal_search: internal_search::BestMoves,
    killers: killers::KillersAtPly,
    mean_aspiration: mean_aspiration::MeanScores,
    null_move: null_move::FirstNullPly,
    reductions: reductions::Reductions,
    singular: singular::DoubleExtensions,
    static_eval: static_eval::Evals,
    timing: timing::RootProgress,
}
