family! { $ordering "Move ordering"

    /// Try captures of the most valuable victim by the least valuable attacker first.
    ///
    /// Alpha-beta cuts soonest when the best move comes first, and the best move is often the
    /// biggest capture.
    ///
    /// Known as: most valuable victim, least valuable attacker (MVV-LVA).
    heuristic mvv_lva: MvvLva {}

    /// Try captures that lose material by static exchange after the quiet moves.
    ///
    /// Taking a defended pawn with the queen ranks high by its victim, but almost never causes a
    /// cutoff.
    ///
    /// Known as: SEE ordering, good and bad captures.
    heuristic see_ordering: SeeOrdering {
        /// A capture may lose this much and still be tried early.
        margin: i32 = 0, range(0, 500), tune(30);
    }

    /// Generate each class of moves only when the search reaches it.
    ///
    /// Most cutoffs come from the table move or a capture, so the work of listing quiet moves is
    /// often never needed. It changes the tree a little, because quiet moves are then ranked by
    /// newer history.
    ///
    /// Known as: staged move generation.
    heuristic staged_generation: StagedGeneration {}

    /// Try early the quiet moves that last caused a cutoff at the same ply.
    ///
    /// Sibling positions differ by one move, so the move that refuted one of them often refutes the
    /// next.
    ///
    /// Known as: killer heuristic.
    heuristic killers: Killers {
        /// Killers kept per ply.
        slots: i32 = 2, range(1, 4), step(1);
        /// A node forgets the killers of the next ply, which came from other parents.
        clear_children: bool = false;
    }

    /// Order quiet moves by the cutoffs that they have caused.
    ///
    /// A move that was good in many parts of the tree is likely to be good here too. Deep cutoffs
    /// count more, because they were tested more.
    ///
    /// Known as: history heuristic, butterfly history.
    heuristic history: History {
        /// What the table is indexed by.
        variant: HistoryVariant = PieceTo;
        /// Also give a malus to the quiet moves tried before the one that cut.
        penalty: bool = false, uses(TriedMoves);
    }

    /// Keep history bounded by shrinking updates near the limit.
    ///
    /// Plain counts grow until old results drown new ones. With gravity an entry is a moving
    /// average, which other heuristics can compare with fixed thresholds.
    ///
    /// Known as: history gravity.
    heuristic history_gravity: HistoryGravity, needs("history") {
        /// The bonus per ply of depth, in place of depth squared.
        bonus_per_depth: i32 = 300, range(50, 800), tune(60);
        /// Subtracted from the bonus.
        bonus_offset: i32 = 250, range(0, 800), tune(60);
        /// The largest bonus.
        bonus_cap: i32 = 2000, range(200, 8000), tune(400);
        /// The malus of a move that failed, as a percentage of the bonus.
        malus_percent: i32 = 100, range(25, 200), tune(15);
        /// Keep the main history from one search to the next.
        persist: bool = true;
    }

    /// Order captures of equal victims by the cutoffs that they have caused.
    ///
    /// The victim's value does not say whether a capture works in this kind of position, but the
    /// search's own experience does.
    ///
    /// Known as: capture history.
    heuristic capture_history: CaptureHistory, uses(TriedMoves) {}

    /// Let a capture lose more, and still be tried early, if its history is good or its victim large.
    ///
    /// Static exchange sees only one square. A sacrifice that has often caused a cutoff has a point
    /// somewhere else.
    ///
    /// Known as: dynamic SEE threshold.
    heuristic dynamic_see: DynamicSee, needs("see_ordering"), needs("capture_history") {
        /// One centipawn more for this much history.
        history_divisor: i32 = 80, range(1, 1000), tune(20);
        /// The share of the victim's value that may be lost.
        victim_percent: i32 = 20, range(0, 100), tune(8);
    }

    /// History of each quiet move as a follow-up to earlier moves of the line.
    ///
    /// Many moves are good only as an answer to a certain move, or as the next step of a plan.
    ///
    /// Known as: continuation history, countermove and follow-up history.
    heuristic continuation_history: ContinuationHistory, uses(PrevMove) {
        /// How many earlier moves count, of those 1, 2 and 4 plies back.
        moves: i32 = 2, range(1, 3), step(1);
        /// When the quiet moves tried before a cutoff get a malus in this table.
        penalty: Penalty = AsHistory, uses(TriedMoves);
    }

    /// History of each quiet move by whether its origin and its target are attacked.
    ///
    /// The same move means different things when it rescues an attacked piece and when it does not,
    /// so the cases are learnt separately.
    ///
    /// Known as: threat history.
    heuristic attack_history: AttackHistory, uses(AttackedSquares) {
        /// When the quiet moves tried before a cutoff get a malus in this table.
        penalty: Penalty = AsHistory, uses(TriedMoves);
    }

    /// Try early the quiet moves that escape a cheaper attacker, and late those that walk into one.
    ///
    /// A piece that a cheaper one attacks usually has to move, and a move onto such a square
    /// usually loses it.
    ///
    /// Known as: threat ordering.
    heuristic attack_ordering: AttackOrdering, uses(AttackedSquares) {
        /// The bonus and the penalty, in units of history.
        bonus: i32 = 16000, range(1, 40000), tune(4000);
    }

    /// Try early the quiet checks that lose no material.
    ///
    /// History knows a move only by its squares, so it cannot see that here the move gives check.
    /// A check leaves few replies, and so is cheap to search too.
    ///
    /// Known as: check bonus in move ordering.
    heuristic check_ordering: CheckOrdering {
        /// The bonus, in units of history.
        bonus: i32 = 20000, range(1, 40000), tune(4000);
        /// The check may lose this much by static exchange.
        margin: i32 = 75, range(0, 1000), tune(50);
    }

    /// When a node fails low against expectation, reward the quiet move that led to it.
    ///
    /// If no reply was good enough, the opponent's last move was strong, and deserves to be tried
    /// early elsewhere.
    ///
    /// Known as: prior countermove bonus.
    heuristic fail_low_bonus: FailLowBonus, needs("history"), uses(PrevMove) {
        /// The reward, as a percentage of that for a cutoff.
        percent: i32 = 100, range(1, 400), tune(30);
    }

    /// Give a cutoff the history bonus of a deeper node if the static score did not foresee it.
    ///
    /// Where the static score is above beta, almost any move cuts. Where it is not, the move itself
    /// made the difference.
    ///
    /// Known as: history bonus by static score.
    heuristic surprise_bonus: SurpriseBonus, needs("history"), uses(StaticEval) {
        /// The plies that are added to the depth.
        plies: i32 = 1, range(1, 4);
    }

    /// Give no history to a quiet move that cuts at the first try near the horizon.
    ///
    /// Such cutoffs are by far the most common, and say only that the order was already right. Their
    /// bonuses would drown the lessons of harder nodes.
    ///
    /// Known as: skipping trivial history updates.
    heuristic easy_cutoffs: EasyCutoffs, needs("history") {
        /// The greatest depth at which it applies.
        max_depth: i32 = 2, range(1, 127);
    }

    /// History of each quiet move by the pawn structure.
    ///
    /// The pawns decide which squares suit which pieces, and they change slowly.
    ///
    /// Known as: pawn history.
    heuristic pawn_history: PawnHistory, needs("history") {}

    /// Also reward the best move of a node that ends inside its window, and of the root.
    ///
    /// Such a move caused no cutoff, but it was compared with all the others and found the best.
    ///
    /// Known as: history updates at PV nodes.
    heuristic pv_history: PvHistory, needs("history") {}

    /// Reward a quiet table move when its entry cuts.
    ///
    /// The search that the table saved would have rewarded that move.
    ///
    /// Known as: history update on a TT cutoff.
    heuristic tt_history: TtHistory, needs("history"), needs("tt") {
        /// The reward, as a percentage of that for a cutoff.
        percent: i32 = 70, range(1, 200), tune(25);
    }

    /// Reward or punish a reduced quiet move by the result of its second search.
    ///
    /// A move that looked good when reduced has had a real test, whether or not it causes a cutoff.
    ///
    /// Known as: post-LMR continuation history update.
    heuristic research_history: ResearchHistory,
        needs("continuation_history"), needs("late_move_reductions")
    {
        /// The change, as a percentage of the reward for a cutoff.
        percent: i32 = 70, range(1, 200), tune(25);
    }

    /// Reward or punish the opponent's last quiet move by what it did to the static score.
    ///
    /// Every node is evaluated anyway, so history learns from far more moves than cause cutoffs.
    ///
    /// Known as: static evaluation history.
    heuristic eval_history: EvalHistory, needs("history_gravity"), uses(StaticEval, PrevMove) {
        /// Units of history for each centipawn.
        per_centipawn: i32 = 8, range(1, 50), tune(3);
        /// The largest change.
        cap: i32 = 1000, range(50, 4000), tune(250);
    }

    /// Before each iteration, order the root moves behind the best as any node would order them.
    ///
    /// Only the best root move has an exact score to be sorted by. For the others, history is the
    /// best guide.
    ///
    /// Known as: root move ordering.
    heuristic root_ordering: RootOrdering {}
}
