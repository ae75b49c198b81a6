//! The switch table: every switch is declared here, once.
//!
//! Validation, code generation, the reference page, the benches, ablation and tuning all derive
//! from these rows. A default never changes, so that a stored file keeps its meaning.

use super::declare::{choices, switches};

choices! {
    Algorithm { Minimax = "minimax", AlphaBeta = "alpha-beta", Pvs = "pvs", Hybrid = "hybrid" }
    RulesKind { Chess = "chess", LosAlamos = "los-alamos" }
    Layout { Global = "global", Stacked = "stacked" }
    EvalKind {
        Classical = "classical", Material = "material", Shannon = "shannon",
        Turochamp = "turochamp", Maniac = "maniac", Bernstein = "bernstein"
    }
    QuiescenceRule { Captures = "captures", Considerable = "considerable", Stability = "stability" }
    HistoryVariant { PieceTo = "piece-to", FromTo = "from-to", PieceFromTo = "piece-from-to" }
    Detection {
        FailSoft = "fail-soft", ShiftedWindow = "shifted-window",
        FullWindow = "full-window", Static = "static"
    }
}

switches! {
    /// The shape of the tree search.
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
    choice storage: Storage {
        /// One board per thread with make and unmake, or a copy per ply.
        board: Layout = Global, structural(), speed_only();
        /// One list per thread that all plies share, or a list in each stack frame.
        move_lists: Layout = Global, structural(), speed_only();
    }

    /// The static evaluation.
    choice eval: Eval {
        /// The evaluator.
        kind: EvalKind = Classical, structural();
        /// A file of tuned weights; without one, the built-in weights.
        weights: Path = None, when("eval.kind", ["classical"]);
        /// Piece-square tables, tapered between middlegame and endgame.
        piece_squares: bool = true, when("eval.kind", ["classical"]);
        /// How much more a pawn of material counts than one move or square.
        material_factor: i32 = 20, range(1, 200), when("eval.kind", ["bernstein"]);
    }

    /// Search on past the horizon until the position is quiet.
    heuristic quiescence: Quiescence {
        /// Which moves are followed: captures, Turing's considerable moves, or Shannon's forcing ones.
        rule: QuiescenceRule = Captures;
        /// Follow queen promotions as well as captures.
        promotions: bool = true, when("quiescence.rule", ["captures"]);
        /// In check, try every evasion instead of standing pat.
        evasions: bool = false, when("quiescence.rule", ["captures"]);
        /// No line is followed further than this many plies from the root.
        max_ply: i32 = 127, range(1, 127);
    }

    /// In quiescence, skip captures whose gain cannot lift the score to alpha.
    heuristic delta_pruning: DeltaPruning, needs("quiescence"), when("quiescence.rule", ["captures"]) {
        /// Allowance for the positional gain of a capture.
        margin: i32 = 150, range(0, 1000), step(75);
    }

    /// In quiescence, skip captures that lose material by static exchange.
    heuristic quiescence_see: QuiescenceSee, needs("quiescence"), when("quiescence.rule", ["captures"]) {
        /// A capture may lose this much and still be searched.
        margin: i32 = 0, range(0, 500);
    }

    /// The transposition table.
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
    heuristic tt_eval: TtEval, needs("tt") {}

    /// Try captures of the most valuable victim by the least valuable attacker first.
    heuristic mvv_lva: MvvLva {}

    /// Try captures that lose material by static exchange after the quiet moves.
    heuristic see_ordering: SeeOrdering {
        /// A capture may lose this much and still be tried early.
        margin: i32 = 0, range(0, 500);
    }

    /// Generate each class of moves only when the search reaches it.
    heuristic staged_generation: StagedGeneration {}

    /// Try early the quiet moves that last caused a cutoff at the same ply.
    heuristic killers: Killers {
        /// Killers kept per ply.
        slots: i32 = 2, range(1, 4), step(1);
    }

    /// Order quiet moves by the cutoffs that they have caused.
    heuristic history: History {
        /// What the table is indexed by.
        variant: HistoryVariant = PieceTo, structural();
        /// Also penalise the quiet moves tried before the one that cut.
        penalty: bool = false;
    }

    /// Keep history bounded by shrinking updates near the limit, and carry it from move to move.
    heuristic history_gravity: HistoryGravity, needs("history") {
        /// The bonus per ply of depth, in place of depth squared.
        bonus_per_depth: i32 = 300, range(50, 800);
        /// Subtracted from the bonus.
        bonus_offset: i32 = 250, range(0, 800);
        /// The largest bonus.
        bonus_cap: i32 = 2000, range(200, 8000);
    }

    /// Order captures of equal victims by the cutoffs that they have caused.
    heuristic capture_history: CaptureHistory {}

    /// History of each quiet move as a follow-up to earlier moves of the line.
    heuristic continuation_history: ContinuationHistory {
        /// How many earlier moves count, of those 1, 2 and 4 plies back.
        moves: i32 = 2, range(1, 3), step(1);
    }

    /// History of each quiet move by whether its origin and its target are attacked.
    heuristic attack_history: AttackHistory {}

    /// Try early the quiet moves that escape a cheaper attacker, and late those that walk into one.
    heuristic attack_ordering: AttackOrdering {
        /// The bonus and the penalty, in units of history.
        bonus: i32 = 16000, range(1, 40000);
    }

    /// When a node fails low against expectation, reward the quiet move that led to it.
    heuristic fail_low_bonus: FailLowBonus, needs("history") {
        /// The reward, as a percentage of that for a cutoff.
        percent: i32 = 100, range(1, 400);
    }

    /// Before each iteration, order the root moves behind the best as any node would order them.
    heuristic root_ordering: RootOrdering {}

    /// Learn the static evaluation's error for each pawn structure and piece placement.
    heuristic correction_history: CorrectionHistory {
        /// Weight of the error learnt for the pawn structure.
        pawn_percent: i32 = 60, range(0, 200);
        /// Weight of the error learnt for each side's pieces.
        piece_percent: i32 = 40, range(0, 200);
        /// Weight of the error learnt for the material on the board.
        material_percent: i32 = 30, range(0, 200);
        /// Weight of the error learnt for the last two moves.
        continuation_percent: i32 = 0, range(0, 200);
    }

    /// Pass; if the opponent still cannot reach beta in a reduced search, cut.
    heuristic null_move: NullMove {
        /// R: the extra plies by which the null search is reduced.
        reduction: i32 = 2, range(0, 8), step(1);
        /// Allow more than one null move on a path.
        recursive: bool = true;
        /// The least depth at which it is tried.
        min_depth: i32 = 2, range(1, 127), step(1);
        /// The greatest depth at which it is tried.
        max_depth: i32 = 127, range(1, 127);
        /// Reduce one ply more high in the tree.
        adaptive: bool = false;
        /// Adaptive R applies above this depth.
        adaptive_depth: i32 = 6, range(1, 127), step(1), when("null_move.adaptive", ["true"]);
        /// Takes the place of `adaptive_depth` once both sides have fewer than three pieces.
        adaptive_endgame_depth: i32 = 8, range(1, 127), when("null_move.adaptive", ["true"]);
        /// Each side needs this many pieces, pawns and kings aside; guards against zugzwang.
        min_pieces: i32 = 1, range(0, 7), step(1);
        /// Cut when the null move fails high; otherwise it only looks for threats.
        prune: bool = true;
    }

    /// Today's null move: only off the PV with the static score at beta, and with a growing R.
    heuristic dynamic_null_move: DynamicNullMove, needs("null_move") {
        /// R grows by one for this many plies of depth.
        depth_divisor: i32 = 4, range(1, 16);
        /// R grows by one for this many centipawns of static score above beta.
        eval_divisor: i32 = 200, range(25, 1000);
        /// The most plies that the static score adds.
        eval_cap: i32 = 3, range(0, 8);
    }

    /// Confirm a deep null-move cutoff by a reduced search with null moves off.
    heuristic null_verification: NullVerification, needs("null_move") {
        /// The least depth at which it applies.
        min_depth: i32 = 12, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Donninger's extension: the position looks good, yet passing would lose material.
    heuristic deep_search: DeepSearch, needs("null_move") {
        /// Applies at this depth and below, wherever a null move is tried.
        depth: i32 = 2, range(1, 127), step(1);
        /// How far below alpha the null move must fail.
        margin: i32 = 300, range(0, 2000), step(100);
        /// Search the null move with the whole window, its floor lowered by the margin.
        full_window: bool = true;
        /// Extend only in the first 2 x iteration plies of a path.
        limit_plies: bool = true;
    }

    /// Extend when passing would get the side to move mated. Only `static` works without null moves.
    heuristic mate_threat: MateThreat, needs_unless("null_move", "mate_threat.detection", ["static"]) {
        /// How the threat is found.
        detection: Detection = FailSoft;
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend when passing would lose a margin of material, at any static score.
    heuristic threat_extension: ThreatExtension, needs("null_move") {
        /// How far below both alpha and the static score the null move must fail.
        margin: i32 = 300, range(0, 2000), step(100);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend a move that gives check.
    heuristic check_extension: CheckExtension {
        /// The checking side needs this many pieces, pawns and kings aside.
        min_pieces: i32 = 0, range(0, 7), step(2);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend a capture or promotion that restores the material balance of the root.
    heuristic recapture_extension: RecaptureExtension {
        /// The balance must come closer than this to the root's.
        margin: i32 = 100, range(1, 500);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend a pawn move to the seventh rank, or a push to the sixth.
    heuristic pawn_extension: PawnExtension {
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend the only legal way out of check.
    heuristic single_reply_extension: SingleReplyExtension {
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(1, 127);
    }

    /// Extend the table move when a reduced search finds every other move clearly worse.
    heuristic singular_extension: SingularExtension, needs("tt") {
        /// The others must fail this far below the table's score, per ply of depth.
        margin_per_depth: i32 = 2, range(0, 30);
        /// Added to that margin.
        margin: i32 = 0, range(0, 300);
        /// The table's score may come from a search this much shallower.
        depth_slack: i32 = 3, range(0, 8);
        /// The least depth at which it applies.
        min_depth: i32 = 7, range(2, 127), step(2);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(2, 127);
    }

    /// Extend a second ply when the table move is singular by far.
    heuristic double_extension: DoubleExtension, needs("singular_extension") {
        /// How much further the other moves must fail.
        margin: i32 = 20, range(0, 200);
        /// The most double extensions on one path.
        limit: i32 = 6, range(1, 16);
    }

    /// Reduce the table move when it is not singular and the node is expected to cut anyway.
    heuristic negative_extension: NegativeExtension, needs("singular_extension") {
        /// Plies taken off.
        reduction: i32 = 1, range(1, 3);
    }

    /// Cut when the singular test shows that a second move also beats beta.
    heuristic multi_cut: MultiCut, needs("singular_extension") {}

    /// Heinz's futility pruning: at depth 1, skip moves that leave material far below alpha.
    heuristic futility: Futility {
        /// The largest positional score that is allowed for.
        margin: i32 = 300, range(0, 2000), step(100);
    }

    /// The same test at depth 2, with a wider margin.
    heuristic extended_futility: ExtendedFutility {
        /// The largest gain in two plies that is allowed for.
        margin: i32 = 600, range(0, 3000), step(100);
    }

    /// Heinz's limited razoring: at depth 3, far behind in material, search one ply less.
    heuristic razoring: Razoring {
        /// How far material must be below alpha.
        margin: i32 = 975, range(0, 4000), step(200);
        /// The opponent needs this many pieces, pawns and kings aside.
        min_pieces: i32 = 4, range(0, 7);
    }

    /// Today's razoring: with the static score far below alpha, let quiescence decide.
    heuristic eval_razoring: EvalRazoring, needs("quiescence") {
        /// The margin at depth 0.
        margin: i32 = 120, range(0, 1000);
        /// Added per ply of depth.
        margin_per_depth: i32 = 250, range(0, 1000);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 4, range(1, 127);
    }

    /// Today's futility pruning: skip quiet moves when the static score is far below alpha.
    heuristic eval_futility: EvalFutility {
        /// The margin at depth 0.
        margin: i32 = 90, range(0, 500);
        /// Added per ply of depth.
        margin_per_depth: i32 = 70, range(0, 300);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 8, range(1, 127);
    }

    /// Cut when the static score is far above beta.
    heuristic reverse_futility: ReverseFutility {
        /// The margin per ply of depth.
        margin_per_depth: i32 = 75, range(10, 300), step(25);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 8, range(1, 127);
    }

    /// Cut when a good capture beats beta by a margin in a much shallower search.
    heuristic probcut: Probcut {
        /// How far above beta the capture must score.
        margin: i32 = 200, range(25, 800);
        /// Plies taken off the search that confirms it.
        reduction: i32 = 4, range(2, 8);
        /// The least depth at which it applies.
        min_depth: i32 = 5, range(2, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(2, 127);
    }

    /// Skip the remaining quiet moves once enough moves have been tried.
    heuristic late_move_pruning: LateMovePruning {
        /// Moves tried at depth 0.
        moves: i32 = 3, range(1, 30);
        /// Moves added, as a percentage of depth squared.
        growth_percent: i32 = 100, range(10, 400);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 8, range(1, 127);
    }

    /// Skip moves that lose too much by static exchange.
    heuristic see_pruning: SeePruning {
        /// The loss allowed to a quiet move, per ply of depth.
        quiet_margin: i32 = 60, range(0, 300);
        /// The loss allowed to a capture, per ply of depth.
        capture_margin: i32 = 100, range(0, 300);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 7, range(1, 127);
    }

    /// Skip quiet moves with a very bad history.
    heuristic history_pruning: HistoryPruning, needs("history") {
        /// How far below zero the history must be, per ply of depth.
        threshold: i32 = 2000, range(1, 16000);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 4, range(1, 127);
    }

    /// Search late moves less deeply, and again at full depth if they beat alpha.
    heuristic late_move_reductions: LateMoveReductions {
        /// The least reduction, in hundredths of a ply.
        base_percent: i32 = 75, range(0, 300);
        /// Hundredths of a ply per unit of ln(depth) x ln(move number).
        scale_percent: i32 = 42, range(5, 120), step(10);
        /// This many moves are never reduced.
        full_moves: i32 = 1, range(1, 16);
        /// The least depth at which it applies.
        min_depth: i32 = 3, range(2, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(2, 127);
    }

    /// Vary the late move reduction with what is known of the move and the node.
    heuristic lmr_adjustments: LmrAdjustments, needs("late_move_reductions") {
        /// One ply less for this much history.
        history_divisor: i32 = 8192, range(512, 65536);
        /// Hundredths of a ply less on the PV.
        pv_percent: i32 = 100, range(0, 300);
        /// Hundredths of a ply less for a check.
        check_percent: i32 = 100, range(0, 300);
        /// Hundredths of a ply more at a node that is expected to cut.
        cut_node_percent: i32 = 150, range(0, 300);
        /// Hundredths of a ply more when the table move captures.
        tt_capture_percent: i32 = 100, range(0, 300);
    }

    /// When a reduced move beats alpha, search it again a ply deeper or shallower, by how well it did.
    heuristic adaptive_research: AdaptiveResearch, needs("late_move_reductions") {
        /// Deeper if it beat the best score by more than this.
        deeper_margin: i32 = 45, range(0, 500);
        /// Shallower if it beat the best score by less than this.
        shallower_margin: i32 = 8, range(0, 100);
    }

    /// Correct a reduction once the static score shows what the move did.
    heuristic hindsight: Hindsight, needs("late_move_reductions") {
        /// Give a ply back if the move gained, and was reduced by this many plies or more.
        min_reduction: i32 = 3, range(1, 8);
        /// Take one more if the move lost more than this.
        margin: i32 = 60, range(0, 500);
    }

    /// With the static score above that of two plies ago, cut sooner, and prune and reduce moves less.
    heuristic improving: Improving {}

    /// With no table move at a PV node, find one by a shallower search.
    heuristic internal_deepening: InternalDeepening {
        /// Plies taken off.
        reduction: i32 = 2, range(1, 8);
        /// The least depth at which it applies.
        min_depth: i32 = 4, range(2, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(2, 127);
    }

    /// With no table move, search less deeply.
    heuristic internal_reduction: InternalReduction, needs("tt") {
        /// Plies taken off.
        reduction: i32 = 1, range(1, 3);
        /// The least depth at which it applies.
        min_depth: i32 = 4, range(2, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 127, range(2, 127);
    }

    /// Raise alpha to the draw score when one reversible move repeats a position.
    heuristic upcoming_repetition: UpcomingRepetition {}

    /// Narrow the window to the quickest mates that are still possible.
    heuristic mate_distance: MateDistance {}

    /// Prove short mates at the root with no pruning, and end the search on finding one.
    heuristic mate_solver: MateSolver {
        /// The longest mate that every search looks for. `go mate N` raises it to N, up to 4.
        moves: i32 = 2, range(1, 4);
    }

    /// Score known endings without searching them.
    heuristic recognizers: Recognizers, when("search.rules", ["chess"]) {
        /// Endings that neither side can win.
        draws: bool = true;
        /// Mating a lone king, with bishop and knight too.
        lone_king: bool = true;
        /// King and pawn against king, exactly.
        kpk: bool = true;
    }

    /// Search each iteration in a window round the last score.
    heuristic aspiration: Aspiration, when("search.algorithm", ["alpha-beta", "pvs", "hybrid"]) {
        /// The window reaches this far to either side.
        window: i32 = 50, range(1, 1000), step(25);
        /// The size of each widening, as a percentage of the last.
        growth_percent: i32 = 200, range(110, 1000);
        /// The first iteration that uses it.
        min_depth: i32 = 2, range(2, 127);
        /// The last iteration that uses it.
        max_depth: i32 = 127, range(2, 127);
        /// Each fail high in a row takes a ply off the next attempt, up to this many.
        fail_high_reduction: i32 = 0, range(0, 8);
    }

    /// At the root, leave a new best move's exact score to the next iteration.
    heuristic lazy_alpha: LazyAlpha, when("search.algorithm", ["pvs", "hybrid"]) {}

    /// Think longer when the best move changes or the score drops.
    heuristic time_extension: TimeExtension, clock_only() {
        /// The longest think, as a percentage of the normal time.
        limit_percent: i32 = 300, range(100, 1000);
        /// A fall of this much from the previous move's score counts as a drop.
        score_drop: i32 = 50, range(1, 1000);
    }

    /// Start no iteration after a soft limit, and abort only at a later hard one.
    heuristic soft_time: SoftTime, clock_only() {
        /// The soft limit is the clock divided by this, plus a share of the increment.
        moves: i32 = 22, range(5, 100);
        /// That share of the increment.
        increment_percent: i32 = 75, range(0, 100);
        /// The hard limit, as a percentage of the soft one.
        hard_percent: i32 = 400, range(100, 1000);
    }

    /// Shorten the soft limit as the best move takes a larger share of the nodes.
    heuristic node_share: NodeShare, needs("soft_time"), clock_only() {
        /// The limit is scaled by (this - the share) x `scale_percent`.
        base_percent: i32 = 150, range(101, 300);
        /// The other factor of that product.
        scale_percent: i32 = 135, range(50, 300);
    }

    /// Shorten the soft limit the longer the best move has held.
    heuristic move_stability: MoveStability, needs("soft_time"), clock_only() {
        /// The scale just after a change of mind.
        changed_percent: i32 = 180, range(100, 400);
        /// The scale that is approached as the move holds.
        settled_percent: i32 = 80, range(25, 100);
    }

    /// With several threads, play the move with the most support by depth and score.
    heuristic thread_vote: ThreadVote, not_ablated() {}

    /// Bernstein's eight decision routines choose the few moves that are searched.
    heuristic plausible_moves: PlausibleMoves {
        /// The most moves per node.
        width: i32 = 7, range(1, 64), step(1);
    }

    /// Shannon's function h: the further from the root, the more forcing a move must be.
    heuristic shannon_selection: ShannonSelection {
        /// Every move is searched in this many plies from the root.
        all_plies: i32 = 2, range(1, 127);
        /// Then developing, attacking and defensive moves too for this many; then checks and captures.
        medium_plies: i32 = 2, range(0, 127);
    }

    /// Turing's position-play value chooses among root moves of equal score.
    heuristic position_play: PositionPlay {}

    /// Choose at random among the root moves that score close to the best.
    heuristic random_choice: RandomChoice {
        /// How close a move must be.
        margin: i32 = 10, range(0, 1000);
        /// The default of the UCI option `Seed`.
        seed: i32 = 0, range(0, 1000000000);
    }

    /// Play from the built-in opening lines, or from a Polyglot file named by the UCI option `BookFile`.
    heuristic book: Book, when("search.rules", ["chess"]), not_ablated() {
        /// The book is left after this many plies of the game.
        max_ply: i32 = 40, range(1, 1000);
    }

    /// Score a draw as a loss of this much for the engine's own side.
    heuristic contempt: Contempt {
        /// Negative values seek draws.
        score: i32 = 20, range(-500, 500);
    }

    /// Doubled, isolated, backward, connected and defended pawns.
    heuristic pawn_structure: PawnStructure, when("eval.kind", ["classical"]) {}

    /// Passed pawns, by rank, blockade and the distance of each king.
    heuristic passed_pawns: PassedPawns, when("eval.kind", ["classical"]) {}

    /// The pawns in front of each king, own and enemy.
    heuristic king_shelter: KingShelter, when("eval.kind", ["classical"]) {}

    /// Cache the terms that depend on pawns and kings alone.
    heuristic pawn_hash: PawnHash, when("eval.kind", ["classical"]), speed_only() {}

    /// Stop evaluating when the partial sum is far outside the window.
    heuristic lazy_eval: LazyEval, when("eval.kind", ["classical"]) {
        /// The bound on everything but material and piece squares.
        margin: i32 = 250, range(0, 2000), step(100);
        /// The bound on what is left once the pawn and shelter terms are in too.
        positional_margin: i32 = 150, range(0, 2000);
    }

    /// The squares that each piece can safely reach.
    heuristic mobility: Mobility, when("eval.kind", ["classical"]) {}

    /// Attackers, weak squares and safe checks round each king.
    heuristic king_danger: KingDanger, when("eval.kind", ["classical"]) {}

    /// Attacks on pieces by pawns, pawn pushes and other pieces.
    heuristic threats: Threats, when("eval.kind", ["classical"]) {}

    /// Minor pieces on outposts or behind pawns.
    heuristic outposts: Outposts, when("eval.kind", ["classical"]) {}

    /// Rooks on open and half-open files.
    heuristic rook_files: RookFiles, when("eval.kind", ["classical"]) {}

    /// Shrink the score in endings that are hard to win.
    heuristic endgame_scaling: EndgameScaling, when("eval.kind", ["classical"]) {}

    /// Each pawn and piece by where it stands from each king.
    heuristic king_relative: KingRelative, when("eval.kind", ["classical"]) {}

    /// Pins, discovered checks, open lines to the king, and threats by who is to move.
    heuristic tactics: Tactics, when("eval.kind", ["classical"]) {}

    /// Scale the endgame score by the leader's pawns and the kind of ending.
    heuristic winning_chances: WinningChances, when("eval.kind", ["classical"]) {}

    /// A percentage for each family of evaluation terms, from the opening on.
    heuristic style: Style, not_ablated() {
        /// Material.
        material_percent: i32 = 100, range(0, 400);
        /// Piece placement: squares, outposts, files and area.
        placement_percent: i32 = 100, range(0, 400);
        /// Pawn structure and passed pawns.
        pawns_percent: i32 = 100, range(0, 400);
        /// Mobility.
        mobility_percent: i32 = 100, range(0, 400);
        /// Danger to the enemy king, and threats.
        attack_percent: i32 = 100, range(0, 400);
        /// Shelter of, and danger to, the engine's own king.
        defence_percent: i32 = 100, range(0, 400);
    }

    /// Percentages that replace those of `style` once the opening is over.
    heuristic middlegame_style: MiddlegameStyle, not_ablated() {
        /// The break point: the first move of the middlegame.
        from_move: i32 = 11, range(1, 1000);
        /// Material.
        material_percent: i32 = 100, range(0, 400);
        /// Piece placement: squares, outposts, files and area.
        placement_percent: i32 = 100, range(0, 400);
        /// Pawn structure and passed pawns.
        pawns_percent: i32 = 100, range(0, 400);
        /// Mobility.
        mobility_percent: i32 = 100, range(0, 400);
        /// Danger to the enemy king, and threats.
        attack_percent: i32 = 100, range(0, 400);
        /// Shelter of, and danger to, the engine's own king.
        defence_percent: i32 = 100, range(0, 400);
    }

    /// Percentages that replace all others in the endgame.
    heuristic endgame_style: EndgameStyle, not_ablated() {
        /// The break point: neither side has more pieces than this, pawns and kings aside.
        max_pieces: i32 = 2, range(0, 7);
        /// Material.
        material_percent: i32 = 100, range(0, 400);
        /// Piece placement: squares, outposts, files and area.
        placement_percent: i32 = 100, range(0, 400);
        /// Pawn structure and passed pawns.
        pawns_percent: i32 = 100, range(0, 400);
        /// Mobility.
        mobility_percent: i32 = 100, range(0, 400);
        /// Danger to the enemy king, and threats.
        attack_percent: i32 = 100, range(0, 400);
        /// Shelter of, and danger to, the engine's own king.
        defence_percent: i32 = 100, range(0, 400);
    }
}
