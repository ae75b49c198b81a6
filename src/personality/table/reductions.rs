family! { $reductions "Reductions"

    /// Search late moves less deeply, and again at full depth if they beat alpha.
    ///
    /// With good move ordering, late moves nearly always fail low, and a shallow search is enough
    /// to show it. The saving compounds at every ply, so the search gets much deeper.
    ///
    /// Known as: late move reductions (LMR).
    heuristic late_move_reductions: LateMoveReductions, uses(Improving) {
        /// The least reduction, in hundredths of a ply.
        base_percent: i32 = 75, range(0, 300), tune(25);
        /// Hundredths of a ply per unit of ln(depth) x ln(move number).
        scale_percent: i32 = 42, range(5, 120), step(10), tune(8);
        /// This many moves are never reduced.
        full_moves: i32 = 1, range(1, 16);
        /// The least depth at which it applies.
        min_depth: i32 = 3, range(2, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(2, 127);
        /// A capture or promotion gets this share of the reduction of a quiet move.
        noisy_percent: i32 = 50, range(0, 100), tune(20);
    }

    /// Vary the late move reduction with what is known of the move and the node.
    ///
    /// The place of a move in the order is only one sign of its worth. Its history, a check and the
    /// kind of node are others.
    ///
    /// Known as: LMR adjustments.
    heuristic lmr_adjustments: LmrAdjustments, needs("late_move_reductions") {
        /// One ply less for this much history.
        history_divisor: i32 = 8192, range(512, 65536), tune(2000);
        /// Hundredths of a ply less on the PV.
        pv_percent: i32 = 100, range(0, 300), tune(40);
        /// Hundredths of a ply less for a check.
        check_percent: i32 = 100, range(0, 300), tune(40);
        /// Hundredths of a ply more at a node that is expected to cut.
        cut_node_percent: i32 = 150, range(0, 300), tune(40);
        /// Hundredths of a ply more when the table move captures.
        tt_capture_percent: i32 = 100, range(0, 300), tune(40);
    }

    /// Reduce a quiet move more when the static score is below alpha, and less when it is above.
    ///
    /// A quiet move changes the score little, so the gap to alpha says how likely it is to fail low.
    ///
    /// Known as: LMR by the distance to alpha.
    heuristic eval_reduction: EvalReduction, needs("late_move_reductions"), uses(StaticEval) {
        /// Hundredths of a ply for a gap of 100.
        percent: i32 = 60, range(1, 300), tune(20);
        /// A greater lead over alpha counts as this much.
        max_lead: i32 = 100, range(0, 1000), tune(30);
        /// A greater deficit counts as this much.
        max_deficit: i32 = 150, range(0, 1000), tune(40);
    }

    /// When a reduced move beats alpha, search it again a ply deeper or shallower, by how well it did.
    ///
    /// A move that beats the best score by far is probably the new best move and deserves care. One
    /// that barely does so probably changes little.
    ///
    /// Known as: do-deeper and do-shallower search.
    heuristic adaptive_research: AdaptiveResearch, needs("late_move_reductions") {
        /// Deeper if it beat the best score by more than this.
        deeper_margin: i32 = 45, range(0, 500), tune(15);
        /// Shallower if it beat the best score by less than this.
        shallower_margin: i32 = 8, range(0, 100), tune(4);
        /// Do not search again if the new depth is no more than the reduced one.
        skip_repeats: bool = false;
    }

    /// Reduce more when the node's children keep failing high.
    ///
    /// If one move after another has been refuted, the next will probably be refuted too.
    ///
    /// Known as: cutoff count.
    heuristic cutoff_count: CutoffCount, needs("late_move_reductions") {
        /// It applies after this many cutoffs at the next ply.
        cutoffs: i32 = 3, range(1, 16), tune(1);
        /// Hundredths of a ply more.
        reduction_percent: i32 = 80, range(1, 300), tune(30);
    }

    /// Correct a reduction once the static score shows what the move did.
    ///
    /// The reduction was chosen before the move's result could be evaluated, and the child node
    /// knows more.
    ///
    /// Known as: hindsight extension and reduction.
    heuristic hindsight: Hindsight, needs("late_move_reductions"), uses(StaticEval) {
        /// Give a ply back if the move gained, and was reduced by this many plies or more.
        min_reduction: i32 = 3, range(1, 8);
        /// Take one more if the move lost more than this.
        margin: i32 = 60, range(0, 500), tune(20);
    }

    /// With no table move at a PV node, find one by a shallower search.
    ///
    /// A bad first move is very costly at a PV node, so a shallow search for a good one pays for
    /// itself.
    ///
    /// Known as: internal iterative deepening (IID).
    heuristic internal_deepening: InternalDeepening {
        /// Plies taken off.
        reduction: i32 = 2, range(1, 8);
        /// The least depth at which it applies.
        min_depth: i32 = 4, range(2, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(2, 127);
    }

    /// With no table move, search less deeply.
    ///
    /// A node that the table does not know was not important before, and would be searched in a
    /// poor order. If it proves important, the next visit has a move.
    ///
    /// Known as: internal iterative reduction (IIR).
    heuristic internal_reduction: InternalReduction, needs("tt") {
        /// Plies taken off.
        reduction: i32 = 1, range(1, 3);
        /// The least depth at which it applies.
        min_depth: i32 = 4, range(2, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(2, 127);
    }
}
