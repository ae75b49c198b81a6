family! { $move_choice "Choosing moves as people do"

    /// Bernstein's eight decision routines choose the few moves that are searched.
    ///
    /// A machine of 1957 could search only a few thousand positions. A narrow tree reaches deeper,
    /// but never sees a move that no routine suggests.
    ///
    /// Known as: forward pruning, a type B strategy.
    heuristic plausible_moves: PlausibleMoves {
        /// The most moves per node.
        width: i32 = 7, range(1, 64), step(1);
    }

    /// Shannon's function h: the further from the root, the more forcing a move must be.
    ///
    /// Human players follow forcing lines far and quiet ones hardly at all, and this imitates them.
    ///
    /// Known as: Shannon's type B strategy.
    heuristic shannon_selection: ShannonSelection {
        /// Every move is searched in this many plies from the root.
        all_plies: i32 = 2, range(1, 127);
        /// Then developing, attacking and defensive moves too for this many; then checks and captures.
        medium_plies: i32 = 2, range(0, 127);
    }

    /// Turing's position-play value chooses among root moves of equal score.
    ///
    /// Turochamp's search counts only material, so most moves tie. Rules about mobility and safety
    /// break the tie.
    ///
    /// Known as: position-play value.
    heuristic position_play: PositionPlay {}

    /// Choose at random among the root moves that score close to the best.
    ///
    /// A deterministic engine repeats its games, so an opponent who has beaten it once can do so
    /// for ever.
    ///
    /// Known as: randomised move choice.
    heuristic random_choice: RandomChoice {
        /// How close a move must be.
        margin: i32 = 10, range(0, 1000);
        /// The default of the UCI option `Seed`.
        seed: i32 = 0, range(0, 1000000000);
    }

    /// Offer `UCI_LimitStrength` and `UCI_Elo`, by which the engine plays at a chosen rating.
    ///
    /// A weaker level searches less, misjudges its best moves, and sometimes moves without looking
    /// at the replies, as people do. The ratings were measured with the flagship.
    ///
    /// Known as: skill levels.
    heuristic levels: Levels, when("search.rules", ["chess"]), not_ablated() {}

    /// Offer `UCI_ShowWDL`, which adds the chances of a win, a draw and a loss to each score.
    ///
    /// A pawn's lead means more or less as the material changes, while a chance always means the
    /// same. `darkswitch tune wdl` fits these keys to a personality's own games.
    ///
    /// Known as: WDL model.
    heuristic win_rate: WinRate, when("search.rules", ["chess"]), not_ablated() {
        /// The score that wins half of its games, with all the pieces on the board.
        even_full: i32 = 100, range(1, 2000);
        /// The same with bare kings. In between, it follows the material.
        even_bare: i32 = 200, range(1, 2000);
        /// So much more makes the odds of a win e times as high, with all the pieces.
        spread_full: i32 = 100, range(1, 2000);
        /// The same with bare kings.
        spread_bare: i32 = 50, range(1, 2000);
    }

    /// Play from the built-in opening lines, or from a Polyglot file named by the UCI option `BookFile`.
    ///
    /// Opening theory is deeper than any search at the board, and it saves time on the clock.
    ///
    /// Known as: opening book.
    heuristic book: Book, when("search.rules", ["chess"]), not_ablated() {
        /// The book is left after this many plies of the game.
        max_ply: i32 = 40, range(1, 1000);
    }

    /// Score a draw as a loss of this much for the engine's own side.
    ///
    /// Against a weaker opponent, playing on in a slightly worse position scores more than a draw
    /// does.
    ///
    /// Known as: contempt factor.
    heuristic contempt: Contempt {
        /// Negative values seek draws.
        score: i32 = 20, range(-500, 500);
    }
}
