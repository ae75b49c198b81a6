family! { $transposition "The transposition table"

    /// The transposition table.
    ///
    /// Many move orders lead to the same position, and each iteration revisits the positions of the
    /// last. A stored bound can settle a node at once, and a stored best move is the best guess at
    /// what to try first.
    ///
    /// Known as: transposition table (TT), hash table.
    heuristic tt: Tt {
        /// Adjacent slots examined per access.
        probes: i32 = 4, range(1, 16), step(1);
        /// Read at this depth and above; 0 is the horizon.
        read_depth: i32 = -1, range(-127, 127), step(1);
        /// Write at this depth and above.
        write_depth: i32 = -1, range(-127, 127), step(1);
        /// Let a stored bound cut where the window is open too, not only on null windows.
        cut_on_pv: bool = true;
        /// Replace entries left by earlier searches first.
        ageing: bool = true;
        /// Fetch a child's slots into the cache as soon as its key is known.
        prefetch: bool = false, speed_only();
    }

    /// Prune on the table's score instead of the static one where its bound is the better guess.
    ///
    /// A search has seen more than the evaluation can, so its score makes the pruning decisions
    /// more accurate.
    ///
    /// Known as: TT-adjusted static evaluation.
    heuristic tt_eval: TtEval, needs("tt") {}
}
