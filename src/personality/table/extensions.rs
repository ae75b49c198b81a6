family! { $extensions "Extensions"

    /// Extend a move that gives check.
    ///
    /// A check has few replies, so extending it is cheap, and checks are how a side mates or pushes
    /// a loss over the horizon.
    ///
    /// Known as: check extension.
    heuristic check_extension: CheckExtension {
        /// The checking side needs this many pieces, pawns and kings aside.
        min_pieces: i32 = 0, range(0, 7), step(2);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend a capture or promotion that restores the material balance of the root.
    ///
    /// An even exchange uses two plies and changes little, so without the extension it can hide
    /// something that lies just beyond the horizon.
    ///
    /// Known as: recapture extension.
    heuristic recapture_extension: RecaptureExtension {
        /// The balance must come closer than this to the root's.
        margin: i32 = 100, range(1, 500), tune(40);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend a pawn move to the seventh rank, or a push to the sixth.
    ///
    /// A pawn near promotion can change the material by a queen, which the static score cannot
    /// foresee.
    ///
    /// Known as: passed-pawn extension.
    heuristic pawn_extension: PawnExtension {
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend the only legal way out of check.
    ///
    /// A forced move adds no branches, so it need not cost depth.
    ///
    /// Known as: one-reply extension.
    heuristic single_reply_extension: SingleReplyExtension {
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend the table move when a reduced search finds every other move clearly worse.
    ///
    /// When a node's score rests on one move alone, an error in that move changes the result, so
    /// that move is where more depth pays best.
    ///
    /// Known as: singular extension (SE).
    heuristic singular_extension: SingularExtension, needs("tt") {
        /// The others must fail this far below the table's score, per ply of depth.
        margin_per_depth: i32 = 2, range(0, 30), tune(1);
        /// Added to that margin.
        margin: i32 = 0, range(0, 300), tune(10);
        /// The table's score may come from a search this much shallower.
        depth_slack: i32 = 3, range(0, 8);
        /// The least depth at which it applies.
        min_depth: i32 = 7, range(2, 127), step(2);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(2, 127);
    }

    /// Extend a second ply when the table move is singular by far.
    ///
    /// The larger the gap to the second-best move, the more depends on the best one.
    ///
    /// Known as: double extension.
    heuristic double_extension: DoubleExtension, needs("singular_extension") {
        /// How much further the other moves must fail.
        margin: i32 = 20, range(0, 200), tune(8);
        /// The most double extensions on one path.
        limit: i32 = 6, range(1, 16);
    }

    /// Extend a third ply when a quiet table move is singular by very far.
    ///
    /// A quiet move that alone holds the position is rare, and usually the point of a combination.
    ///
    /// Known as: triple extension.
    heuristic triple_extension: TripleExtension, needs("double_extension") {
        /// How far below the singular test's bound the other moves must fail.
        margin: i32 = 80, range(0, 500), tune(25);
    }

    /// Reduce the table move when it is not singular and the node is expected to cut anyway.
    ///
    /// If other moves would probably cut too, little depends on getting this one exactly right.
    ///
    /// Known as: negative extension.
    heuristic negative_extension: NegativeExtension, needs("singular_extension") {
        /// Plies taken off.
        reduction: i32 = 1, range(1, 3);
    }

    /// Cut when the singular test shows that a second move also beats beta.
    ///
    /// Two different moves that both fail high in shallower searches are unlikely both to be wrong.
    ///
    /// Known as: multi-cut.
    heuristic multi_cut: MultiCut, needs("singular_extension") {
        /// Judge by the score that the second move reached, not by the one that it was asked for.
        fail_soft: bool = false;
    }

    /// Give forced moves credit, and extend a line once one side has gathered enough of it.
    ///
    /// One forced move says little, but several in a row mark a combination. The two sides' credits
    /// are kept apart, so that a line in which both are forced is not extended twice. Credits are
    /// hundredths of a ply.
    ///
    /// Known as: dual credit with delayed extensions.
    heuristic dual_credit: DualCredit {
        /// Credit above this is turned into depth.
        limit: i32 = 200, range(0, 1000), step(100), tune(40);
        /// For the only legal move. One of two earns half of it, and one of three a third.
        only_move: i32 = 150, range(0, 300), tune(25);
        /// For a move that is better than all others by `margin`.
        singular: i32 = 100, range(0, 300), tune(25);
        /// For a move that parries a threat, which shows when passing loses three times `margin`.
        threat: i32 = 50, range(0, 300), tune(20);
        /// For any other way out of check.
        evasion: i32 = 50, range(0, 300), tune(20);
        /// For a pawn's step to the sixth or seventh rank.
        pawn_push: i32 = 50, range(0, 300), tune(20);
        /// The margin of the tests for `singular` and `threat`, in centipawns.
        margin: i32 = 100, range(1, 1000), tune(20);
        /// The least depth at which those two tests are made.
        min_depth: i32 = 4, range(2, 127);
        /// What a move one ply from the root earns, as a percentage. It falls to 100 over four plies.
        near_root_percent: i32 = 150, range(100, 300), tune(20);
    }
}
