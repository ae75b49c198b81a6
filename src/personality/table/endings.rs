family! { $endings "Mates and draws"

    /// Raise alpha to the draw score when one reversible move repeats a position.
    ///
    /// The side to move can claim the draw, so the node needs no search if a draw is already enough
    /// for a cutoff.
    ///
    /// Known as: upcoming repetition detection, cuckoo tables.
    heuristic upcoming_repetition: UpcomingRepetition {
        /// Store the draw as an upper bound, not as exact, since it depends on the path.
        as_bound: bool = false;
    }

    /// Cut a node at which even the quickest possible mate would fall outside the window.
    ///
    /// Once a mate is known, no longer line can improve on it. This shortens searches of won
    /// positions and loses nothing.
    ///
    /// Known as: mate distance pruning (MDP).
    heuristic mate_distance: MateDistance {}

    /// Never prune a check by a side that is already well ahead.
    ///
    /// Most mates run through checks that lose material or come late in the order. Searching them
    /// all is too dear in a level game, but a side that is winning can spare the nodes. It acts
    /// only below `search.check_depth`, from where every check is followed anyway.
    ///
    /// Known as: check exemption from pruning.
    heuristic winning_checks: WinningChecks,
        acts_with(
            "late_move_pruning.enabled=true",
            "eval_futility.enabled=true",
            "history_pruning.enabled=true",
            "see_pruning.enabled=true",
            "futility.enabled=true",
            "extended_futility.enabled=true",
            "razoring.enabled=true"
        )
    {
        /// A side is well ahead if alpha is at least this.
        margin: i32 = 400, range(0, 2000), tune(100);
    }

    /// Prove short mates at the root with no pruning, and end the search on finding one.
    ///
    /// Pruning hides mates that begin with a sacrifice or a waiting move for many iterations, while
    /// a full-width proof of a short mate takes only a few hundred nodes.
    ///
    /// Known as: mate search.
    heuristic mate_solver: MateSolver {
        /// The longest mate that every search looks for. `go mate N` raises it to N, up to 4.
        moves: i32 = 2, range(1, 4);
    }

    /// Score known endings without searching them.
    ///
    /// The results of these endings are known, while a search would need dozens of plies to find
    /// them.
    ///
    /// Known as: interior-node recognizers.
    heuristic recognizers: Recognizers, when("search.rules", ["chess"]) {
        /// Endings that neither side can win.
        draws: bool = true;
        /// Mating a lone king, with bishop and knight too.
        lone_king: bool = true;
        /// King and pawn against king, exactly.
        kpk: bool = true;
    }

    /// Look endings up in the Syzygy tablebases that the UCI option `SyzygyPath` names.
    ///
    /// A table knows the result of every position with a few pieces. The search can steer for a won
    /// ending from afar, and once there it never lets the win go.
    ///
    /// Known as: endgame tablebases (EGTB).
    heuristic syzygy: Syzygy, when("search.rules", ["chess"]), not_ablated() {}
}
