family! { $node_pruning "Pruning on the score"

    /// Heinz's futility pruning: at depth 1, skip moves that leave material far below alpha.
    ///
    /// After a move at depth 1 the opponent may stand pat, so a move that wins no material can gain
    /// no more than the positional terms allow.
    ///
    /// Known as: futility pruning.
    heuristic futility: Futility {
        /// The largest positional score that is allowed for.
        margin: i32 = 300, range(0, 2000), step(100), tune(60);
    }

    /// The same test at depth 2, with a wider margin.
    ///
    /// Two plies rarely win much without a capture or a check. This is a gamble where plain
    /// futility pruning is nearly safe, but it removes larger subtrees.
    ///
    /// Known as: extended futility pruning.
    heuristic extended_futility: ExtendedFutility {
        /// The largest gain in two plies that is allowed for.
        margin: i32 = 600, range(0, 3000), step(100), tune(100);
    }

    /// Heinz's limited razoring: at depth 3, far behind in material, search one ply less.
    ///
    /// A side that is a queen behind three plies from the horizon is nearly always lost. Reducing
    /// the node, instead of cutting it, keeps the risk small.
    ///
    /// Known as: limited razoring.
    heuristic razoring: Razoring {
        /// How far material must be below alpha.
        margin: i32 = 975, range(0, 4000), step(200), tune(150);
        /// The opponent needs this many pieces, pawns and kings aside.
        min_pieces: i32 = 4, range(0, 7);
    }

    /// Today's razoring: with the static score far below alpha, let quiescence decide.
    ///
    /// Only a capture is likely to make up so large a deficit, and quiescence finds captures
    /// cheaply.
    ///
    /// Known as: razoring.
    heuristic eval_razoring: EvalRazoring, needs("quiescence"), uses(StaticEval) {
        /// The margin at depth 0.
        margin: i32 = 120, range(0, 1000), tune(40);
        /// Added per ply of depth.
        margin_per_depth: i32 = 250, range(0, 1000), tune(60);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 4, range(1, 127);
    }

    /// Today's futility pruning: skip quiet moves when the static score is far below alpha.
    ///
    /// A quiet move seldom raises the score by much in the few plies that are left.
    ///
    /// Known as: futility pruning (FP).
    heuristic eval_futility: EvalFutility, uses(StaticEval) {
        /// The margin at depth 0.
        margin: i32 = 90, range(0, 500), tune(30);
        /// Added per ply of depth.
        margin_per_depth: i32 = 70, range(0, 300), tune(20);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 8, range(1, 127);
    }

    /// Skip a capture or promotion whose gain still leaves the static score far below alpha.
    ///
    /// What a capture wins at once is known, and near the horizon it seldom wins much more. A check
    /// may, and is never skipped.
    ///
    /// Known as: futility pruning for captures.
    heuristic capture_futility: CaptureFutility, uses(StaticEval) {
        /// The margin at depth 0.
        margin: i32 = 130, range(0, 1000), tune(40);
        /// Added per ply of depth.
        margin_per_depth: i32 = 130, range(0, 500), tune(30);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 6, range(1, 127);
    }

    /// Cut when the static score is far above beta.
    ///
    /// The side to move is so far ahead that a shallow search is unlikely to bring the score back
    /// down to beta.
    ///
    /// Known as: reverse futility pruning (RFP), static null-move pruning.
    heuristic reverse_futility: ReverseFutility, uses(StaticEval, Improving) {
        /// The margin per ply of depth.
        margin_per_depth: i32 = 75, range(10, 300), step(25), tune(20);
        /// The least margin. With `improving`, that of depth 1 can otherwise be nothing.
        min_margin: i32 = 0, range(0, 300), tune(10);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 8, range(1, 127);
    }

    /// Widen the margin of reverse futility pruning where the static score needed a large correction.
    ///
    /// An evaluation that has often been wrong in positions like this one is a poor reason to cut.
    ///
    /// Known as: correction-based margins, "corrplexity".
    heuristic correction_margin: CorrectionMargin,
        needs("reverse_futility"), needs("correction_history")
    {
        /// The share of the correction's size that is added to the margin.
        percent: i32 = 60, range(1, 400), tune(25);
    }

    /// Cut when a good capture beats beta by a margin in a much shallower search.
    ///
    /// Shallow and deep scores are strongly correlated, so a shallow score well above beta predicts
    /// a deep one above beta.
    ///
    /// Known as: ProbCut.
    heuristic probcut: Probcut, uses(StaticEval) {
        /// How far above beta the capture must score.
        margin: i32 = 200, range(25, 800), tune(50);
        /// Plies taken off the search that confirms it.
        reduction: i32 = 4, range(2, 8);
        /// The least depth at which it applies.
        min_depth: i32 = 5, range(2, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(2, 127);
    }
}
