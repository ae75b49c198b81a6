family! { $basics "The search and its data"

    /// The shape of the tree search.
    ///
    /// Alpha-beta skips the moves that cannot change the result. PVS goes further: it trusts the
    /// first move, and asks of each later one only whether it is better, which a null window
    /// answers with fewer nodes. All four algorithms give the same score if nothing else prunes.
    ///
    /// Known as: principal variation search (PVS), NegaScout, alpha-beta.
    choice search: Search {
        /// How the window narrows from move to move.
        algorithm: Algorithm = Pvs;
        /// The hybrid uses plain alpha-beta at this depth and below, and PVS above.
        hybrid_depth: i32 = 2, range(1, 16), step(1), when("search.algorithm", ["hybrid"]);
        /// Checks made at this depth and above are always followed: never pruned, always answered.
        check_depth: i32 = 1, range(-6, 127), step(1);
        /// Stop at this depth unless `go` names a depth or a mate; 0 for no limit.
        default_depth: i32 = 0, range(0, 127);
        /// The game that is played.
        rules: RulesKind = Chess, structural(), not_ablated();
    }

    /// Where the search keeps its working data. Neither key changes the tree.
    ///
    /// Taking a move back costs instructions, and copying the board costs memory traffic. Which is
    /// cheaper depends on the processor.
    ///
    /// Known as: make/unmake, copy-make.
    choice storage: Storage {
        /// One board per thread with make and unmake, or a copy per ply.
        board: Layout = Global, structural(), speed_only();
        /// One list per thread that all plies share, or a list in each stack frame.
        move_lists: Layout = Global, structural(), speed_only();
        /// How a line's blockers become an index: by PEXT where the processor has it, by a magic
        /// multiplication, or from rotated bitboards, as in DarkThought.
        sliders: Sliders = Pext, structural(), speed_only(), not_ablated();
    }

    /// The static evaluation.
    ///
    /// The search cannot reach the end of the game, so it needs a guess at the score of the
    /// positions where it stops.
    ///
    /// Known as: evaluation function, piece-square tables (PST).
    choice eval: Eval {
        /// The evaluator. With `network`, the table of that name is all the evaluation.
        kind: EvalKind = Classical, structural();
        /// A file of tuned weights; without one, the built-in weights.
        weights: Path = None, when("eval.kind", ["classical"]);
        /// Piece-square tables, tapered between middlegame and endgame.
        piece_squares: bool = true, when("eval.kind", ["classical"]);
        /// How much more a pawn of material counts than one move or square.
        material_factor: i32 = 20, range(1, 200), when("eval.kind", ["bernstein"]);
    }

    /// A neural network, added to the classical score or, by `eval.kind`, in its place.
    ///
    /// A network learns patterns that nobody wrote a term for. Its first layer is a sum over the
    /// pieces, so a move changes only a few of its rows, and it costs less than the classical terms.
    ///
    /// Known as: efficiently updatable neural network (NNUE).
    heuristic network: Network,
        when("eval.kind", ["classical", "network"]), when("search.rules", ["chess"])
    {
        /// The weights, as `darkswitch train` or bullet saves them.
        file: Path = None, structural();
        /// The size of the hidden layer for each side, a multiple of 16.
        hidden: i32 = 128, range(16, 4096), structural(), not_ablated();
        /// Each side sees the board mirrored while its king is on files e to h.
        mirrored: bool = false, structural(), not_ablated();
        /// The set of input weights for each square of a side's own king, from a1 to h8 as it sees
        /// the board. A mirrored network lists only files a to d.
        king_buckets: KingBuckets = None, structural(), not_ablated();
        /// Sets of output weights, chosen by the number of pieces.
        output_buckets: i32 = 1, range(1, 8), structural(), not_ablated();
        /// Centipawns for each unit of the network's output.
        scale: i32 = 400, range(1, 4000), tune(30);
    }
}
