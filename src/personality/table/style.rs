family! { $style "Style"

    /// A percentage for each family of evaluation terms, from the opening on.
    ///
    /// Shannon proposed changing a program's style by changing its coefficients. It makes the play
    /// different, not stronger.
    ///
    /// Known as: playing style.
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
    ///
    /// The aims of the opening are not those of the middlegame.
    ///
    /// Known as: phase-dependent style.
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
    ///
    /// A taste for attack is only harmful once the attacking pieces are gone.
    ///
    /// Known as: phase-dependent style.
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
