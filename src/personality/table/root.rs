family! { $root "The root and the clock"

    /// Search each iteration in a window round the last score.
    ///
    /// The score usually changes little between iterations, and a narrow window cuts more. If the
    /// score falls outside it, the window is widened and the root is searched again.
    ///
    /// Known as: aspiration windows.
    heuristic aspiration: Aspiration, when("search.algorithm", ["alpha-beta", "pvs", "hybrid"]) {
        /// The window reaches this far to either side.
        window: i32 = 50, range(1, 1000), step(25), tune(6);
        /// The size of each widening, as a percentage of the last.
        growth_percent: i32 = 200, range(110, 1000), tune(25);
        /// The first iteration that uses it.
        min_depth: i32 = 2, range(2, 127);
        /// The last iteration that uses it.
        max_depth: i32 = 127, range(2, 127);
        /// Each fail high in a row takes a ply off the next attempt, up to this many.
        fail_high_reduction: i32 = 0, range(0, 8);
    }

    /// Centre the aspiration window on a running mean of the move's scores.
    ///
    /// Scores swing between odd and even depths, so their mean predicts the next one better than
    /// the last one does.
    ///
    /// Known as: average-score aspiration.
    heuristic mean_aspiration: MeanAspiration, needs("aspiration") {
        /// The weight of the newest score in the mean.
        newest_percent: i32 = 50, range(1, 100), tune(15);
    }

    /// At the root, leave a new best move's exact score to the next iteration.
    ///
    /// To play a move it is enough to know that it is the best. Its exact score would cost a second
    /// search.
    ///
    /// Known as: lazy alpha bounding.
    heuristic lazy_alpha: LazyAlpha, when("search.algorithm", ["pvs", "hybrid"]) {}

    /// Think longer when the best move changes or the score drops.
    ///
    /// Both are signs that the search has just found trouble, which is when more time is most
    /// likely to change the move.
    ///
    /// Known as: panic time.
    heuristic time_extension: TimeExtension, clock_only() {
        /// The longest think, as a percentage of the normal time.
        limit_percent: i32 = 300, range(100, 1000), tune(50);
        /// A fall of this much from the previous move's score counts as a drop.
        score_drop: i32 = 50, range(1, 1000), tune(15);
    }

    /// Start no iteration after a soft limit, and abort only at a later hard one.
    ///
    /// An unfinished iteration is mostly wasted, so it is better to stop between iterations and let
    /// the last one run over.
    ///
    /// Known as: soft and hard time limits.
    heuristic soft_time: SoftTime, clock_only() {
        /// The soft limit is the clock divided by this, plus a share of the increment.
        moves: i32 = 22, range(5, 100), tune(4);
        /// That share of the increment.
        increment_percent: i32 = 75, range(0, 100), tune(12);
        /// The hard limit, as a percentage of the soft one.
        hard_percent: i32 = 400, range(100, 1000), tune(60);
    }

    /// Shorten the soft limit as the best move takes a larger share of the nodes.
    ///
    /// If the other moves were refuted with few nodes, the choice is clear.
    ///
    /// Known as: node-based time management.
    heuristic node_share: NodeShare, needs("soft_time"), clock_only() {
        /// The limit is scaled by (this - the share) x `scale_percent`.
        base_percent: i32 = 150, range(101, 300), tune(12);
        /// The other factor of that product.
        scale_percent: i32 = 135, range(50, 300), tune(15);
    }

    /// Shorten the soft limit the longer the best move has held.
    ///
    /// A move that has been best for many iterations will probably stay so.
    ///
    /// Known as: best-move stability.
    heuristic move_stability: MoveStability, needs("soft_time"), clock_only() {
        /// The scale just after a change of mind.
        changed_percent: i32 = 180, range(100, 400), tune(25);
        /// The scale that is approached as the move holds.
        settled_percent: i32 = 80, range(25, 100), tune(8);
    }

    /// Lengthen the soft limit when the score has fallen since the last move, and shorten it when
    /// it has risen.
    ///
    /// A falling score means that the search has found trouble, and may yet find the way out.
    ///
    /// Known as: score stability, falling eval.
    heuristic falling_score: FallingScore, needs("soft_time"), clock_only() {
        /// The scale grows by this for each ten centipawns lost.
        percent_per_ten: i32 = 10, range(1, 50), tune(3);
        /// The smallest scale.
        least_percent: i32 = 85, range(25, 100), tune(6);
        /// The largest scale.
        most_percent: i32 = 150, range(100, 400), tune(20);
    }

    /// With several threads, play the move with the most support by depth and score.
    ///
    /// The threads search different trees, and a move on which several agree is more reliable than
    /// that of any one.
    ///
    /// Known as: thread voting in Lazy SMP.
    heuristic thread_vote: ThreadVote, not_ablated() {}
}
