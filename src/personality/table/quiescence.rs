family! { $quiescence "Quiescence"

    /// Search on past the horizon until the position is quiet.
    ///
    /// A static score means little in the middle of an exchange. Following captures until the side
    /// to move prefers to stop ("stand pat") keeps the search from counting a piece that is about
    /// to be taken back.
    ///
    /// Known as: quiescence search, qsearch.
    heuristic quiescence: Quiescence {
        /// Which moves are followed: captures, Turing's considerable moves, or Shannon's forcing ones.
        rule: QuiescenceRule = Captures, uses(PrevMove);
        /// Follow queen promotions as well as captures.
        promotions: bool = true, when("quiescence.rule", ["captures"]);
        /// In check, try every evasion instead of standing pat.
        evasions: bool = false, when("quiescence.rule", ["captures"]);
        /// No line is followed further than this many plies from the root.
        max_ply: i32 = 127, range(1, 127);
    }

    /// In quiescence, skip captures whose gain cannot lift the score to alpha.
    ///
    /// If the static score plus the victim plus a margin is still no better than alpha, the capture
    /// is very unlikely to matter.
    ///
    /// Known as: delta pruning, futility pruning in quiescence.
    heuristic delta_pruning: DeltaPruning,
        needs("quiescence"), when("quiescence.rule", ["captures"])
    {
        /// Allowance for the positional gain of a capture.
        margin: i32 = 150, range(0, 1000), step(75), tune(40);
    }

    /// In quiescence, skip captures that lose material by static exchange.
    ///
    /// Static exchange evaluation (SEE) plays out the captures on one square without searching. A
    /// capture that loses by it is rarely better than standing pat, and such captures make up much
    /// of quiescence.
    ///
    /// Known as: SEE pruning in quiescence.
    heuristic quiescence_see: QuiescenceSee,
        needs("quiescence"), when("quiescence.rule", ["captures"])
    {
        /// A capture may lose this much and still be searched.
        margin: i32 = 0, range(0, 500), tune(30);
        /// In check, skip the other quiet evasions once one evasion has avoided mate.
        prune_evasions: bool = true;
    }

    /// In quiescence, search only the first few captures, and those that take back.
    ///
    /// If the best captures do not reach alpha, the lesser ones hardly ever do.
    ///
    /// Known as: move-count pruning in quiescence.
    heuristic quiescence_limit: QuiescenceLimit,
        needs("quiescence"), when("quiescence.rule", ["captures"]), uses(PrevMove)
    {
        /// The moves that are searched in any case.
        moves: i32 = 2, range(1, 16), tune(1);
    }
}
