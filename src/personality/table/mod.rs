//! The switch table: every switch is declared once, in the file of its family.
//!
//! Validation, code generation, the reference page, the benches, ablation, surveys and tuning all
//! derive from these rows. A default never changes, so that a stored file keeps its meaning.
//!
//! A row's comment has three paragraphs: what the heuristic does, why it works, and its usual name.
//! What may follow the name of a row or a key is listed at [`Modifier`](super::Modifier).

use super::declare::{choices, gather};

/// Declares a macro that adds a family's rows to those gathered so far. It is handed a `$`, which
/// a macro cannot write by itself.
macro_rules! family {
    ($d:tt $name:ident $title:literal $($rows:tt)*) => {
        macro_rules! rows {
            ($d later:tt $d($d gathered:tt)*) => {
                gather!($d later $d($d gathered)* $title { $($rows)* });
            };
        }
        pub(super) use rows;
    };
}

mod basics;
mod endings;
mod evaluation;
mod extensions;
mod move_choice;
mod move_pruning;
mod node_pruning;
mod null_move;
mod ordering;
mod quiescence;
mod reductions;
mod root;
mod static_score;
mod style;
mod transposition;

choices! {
    Algorithm { Minimax = "minimax", AlphaBeta = "alpha-beta", Pvs = "pvs", Hybrid = "hybrid" }
    RulesKind { Chess = "chess", LosAlamos = "los-alamos" }
    Layout { Global = "global", Stacked = "stacked" }
    EvalKind {
        Classical = "classical", Material = "material", Shannon = "shannon",
        Turochamp = "turochamp", Maniac = "maniac", Bernstein = "bernstein", Network = "network"
    }
    QuiescenceRule { Captures = "captures", Considerable = "considerable", Stability = "stability" }
    HistoryVariant { PieceTo = "piece-to", FromTo = "from-to", PieceFromTo = "piece-from-to" }
    Sliders { Pext = "pext", Magic = "magic", Rotated = "rotated" }
    TtLayout { Wide = "wide", Dense = "dense" }
    Penalty { AsHistory = "as-history", Always = "always", Never = "never" }
    Detection {
        FailSoft = "fail-soft", ShiftedWindow = "shifted-window",
        FullWindow = "full-window", Static = "static"
    }
}

gather! {[
    basics quiescence transposition ordering static_score null_move extensions node_pruning
    move_pruning reductions endings root move_choice evaluation style
]}
