use super::*;

pub const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

pub fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

/// A game from a FEN and coordinate moves.
pub fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position(fen));
    for text in moves.split_whitespace() {
        game.push(game.position().parse_uci(text).unwrap());
    }
    game
}

/// Positions from seeded random games, classical and Chess960.
pub fn random_positions(seed: u64, games: usize) -> Vec<Position> {
    let mut rng = Rng::new(seed);
    let mut positions = Vec::new();
    for number in 0..games {
        let start =
            if number % 2 == 0 { position(KIWIPETE) } else { Position::chess960(rng.below(960)) };
        let mut game = Game::new(start);
        while game.ending().is_none() && game.moves().len() < 160 {
            game.push(rng.pick(&game.position().legal_moves()).unwrap());
        }
        positions.extend(game.positions());
    }
    positions
}

fn perft(position: &Position, depth: u32) -> u64 {
    let moves = position.legal_moves();
    if depth == 1 {
        return moves.len() as u64;
    }
    moves.iter().map(|&mv| perft(&position.after(mv), depth - 1)).sum()
}

#[test]
fn perft_matches_published_counts() {
    for (fen, depth, nodes) in [
        (Variant::Chess.start_fen(), 5, 4_865_609),
        (KIWIPETE, 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2_103_487),
        ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 4, 326_672),
        ("2Q3bk/5Qpp/1Q6/4Q1Q1/4Q3/Q6R/3QQ3/2R3K1 w - - 0 1", 1, 194),
        (Variant::LosAlamos.start_fen(), 5, 191_846),
    ] {
        assert_eq!(perft(&position(fen), depth), nodes, "{fen}");
    }
}

#[test]
fn unmake_restores_everything_and_make_agrees_with_fen() {
    for before in random_positions(1, 12) {
        let mut board = before;
        for mv in before.legal_moves() {
            let undo = board.make(mv);
            let mut reread = position(&board.fen());
            reread.state.pseudo_en_passant = board.state.pseudo_en_passant;
            assert_eq!(board, reread, "{before:?} {mv:?}");
            board.unmake(mv, &undo);
            assert_eq!(board, before, "{mv:?}");
        }
        let undo = board.make_null();
        board.unmake_null(&undo);
        assert_eq!(board, before);
    }
}

#[test]
fn the_validator_agrees_with_the_generator_on_every_encoding() {
    let mut positions: Vec<_> = random_positions(2, 10).into_iter().step_by(9).collect();
    positions.push(position("4k3/8/8/2KpP2r/8/8/8/8 w - d6 0 2"));
    for position in positions {
        let mut generated = position.legal_moves().to_vec();
        generated.sort_by_key(|mv| mv.bits());
        let encodings = (0..=u16::MAX).filter_map(Move::from_bits);
        let valid: Vec<_> = encodings.filter(|&mv| position.is_legal::<Standard>(mv)).collect();
        assert_eq!(valid, generated, "{position:?}");
    }
}

#[test]
fn move_classes_checks_exchanges_and_names_are_consistent() {
    for position in random_positions(3, 40) {
        let all = position.legal_moves();
        let mut noisy = Vec::new();
        let mut quiet = Vec::new();
        position.generate::<Standard, NoisyMoves>(&mut |mv| noisy.push(mv));
        position.generate::<Standard, QuietMoves>(&mut |mv| quiet.push(mv));
        let mut checks = Vec::new();
        position.generate_quiet_checks::<Standard>(&mut |mv| checks.push(mv));
        assert!(
            checks.iter().eq(quiet.iter().filter(|&&mv| position.gives_check(mv))),
            "{position:?}"
        );
        assert_eq!((noisy, quiet), all.iter().partition(|mv| mv.is_noisy()));
        assert_eq!(position.count_moves::<Standard>() as usize, all.len());
        for mv in all {
            assert_eq!(
                position.gives_check(mv),
                position.after(mv).in_check(),
                "{position:?} {mv:?}"
            );
            let gain = position.see(mv);
            assert!(position.see_at_least(mv, gain), "{position:?} {mv:?}");
            assert!(!position.see_at_least(mv, gain + 1), "{position:?} {mv:?}");
            for chess960 in [false, true] {
                assert_eq!(position.parse_uci(&mv.uci(chess960).to_string()), Some(mv));
            }
        }
    }
}

#[test]
fn exchanges_see_through_batteries() {
    let see = |fen, text| position(fen).see(position(fen).parse_uci(text).unwrap());
    assert_eq!(see("3r3k/8/8/3p4/8/8/3R4/K7 w - -", "d2d5"), -400);
    assert_eq!(see("3r3k/8/8/3p4/8/8/3R4/K2R4 w - -", "d2d5"), 100);
    assert_eq!(see("8/8/4k3/3p4/8/8/3R4/K2R4 w - -", "d2d5"), 100);
}

#[test]
fn impossible_positions_are_refused_and_impossible_rights_dropped() {
    for (fen, error) in [
        ("4k3/8/8/8/8/8/8/K3R3 w - - 0 1", FenError::WaitingSideInCheck),
        ("4k3/8/8/8/8/8/8/R7 w - - 0 1", FenError::KingCount(Color::White)),
        ("4k2P/8/8/8/8/8/8/K7 w - - 0 1", FenError::PawnOnBackRank),
        ("4k3/8/8/8/8/8/8/K8 w - -", FenError::RankLength { rank: 1, files: 8 }),
        (
            "1QQQ1Qbk/Q4Qpp/Q5QQ/Q3Q3/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1",
            FenError::TooMuchMaterial(Color::White),
        ),
    ] {
        assert_eq!(Position::from_fen(fen), Err(error));
    }
    let dropped = position("4k3/8/8/8/8/8/8/R3K3 w KQkq e6");
    assert_eq!(dropped.fen(), "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1");
    assert_eq!(dropped.legal_moves().len(), 16);
}

#[test]
fn damaged_fens_never_panic() {
    let mut rng = Rng::new(4);
    let mut accepted = 0;
    for _ in 0..30_000 {
        let mut bytes =
            rng.pick(&[KIWIPETE, Variant::LosAlamos.start_fen()]).unwrap().as_bytes().to_vec();
        for _ in 0..=rng.below(4) {
            let noise = [rng.next_u64() as u8, rng.pick(b"KQRBNPkqrbnp1289/ wbHa-").unwrap()];
            let place = rng.below(bytes.len());
            bytes[place] = rng.pick(&noise).unwrap();
        }
        if let Ok(position) = Position::from_fen(&String::from_utf8_lossy(&bytes)) {
            accepted += 1;
            assert_eq!(Position::from_fen(&position.fen()).map(|p| p.key()), Ok(position.key()));
            perft(&position, 2);
        }
    }
    assert!(accepted > 100);
}

#[test]
fn chess960_numbers_and_castling() {
    assert_eq!(Position::chess960(518), Position::start(Variant::Chess));
    assert!(Position::chess960(0).fen().starts_with("bbqnnrkr/"));
    assert!(Position::chess960(959).fen().starts_with("rkrnnqbb/"));
    let after = |mv| game("6k1/8/8/8/8/8/8/5K1R w H - 0 1", mv).position().fen();
    assert!(after("f1h1").contains("/5RK1 "));
    assert!(after("f1g1").contains("/6KR "));
}

#[test]
fn every_rule_ends_a_game() {
    let ending = |fen, moves| game(fen, moves).ending();
    let last_ply = "7k/8/6K1/8/8/8/8/R7 w - - 99 120";
    assert_eq!(ending(last_ply, "a1a8"), Some(Ending::Checkmate { winner: Color::White }));
    assert_eq!(ending(last_ply, "a1a2"), Some(Ending::FiftyMoves));
    assert_eq!(ending("7k/5Q2/6K1/8/8/8/8/8 b - -", ""), Some(Ending::Stalemate));
    assert_eq!(ending("7k/8/2b5/8/8/8/8/KB6 w - -", ""), Some(Ending::InsufficientMaterial));
    assert_eq!(ending("7k/8/1b6/8/8/8/8/KB6 w - -", ""), None);
    let start = Variant::Chess.start_fen();
    assert_eq!(ending(start, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1"), None);
    assert_eq!(ending(start, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8"), Some(Ending::Repetition));
}

#[test]
fn only_a_legal_en_passant_changes_the_key() {
    let same_key = |board: &str| {
        position(&format!("{board} w - d6")).key() == position(&format!("{board} w - -")).key()
    };
    assert!(same_key("8/8/8/K2pP2r/8/8/8/7k"));
    assert!(!same_key("8/8/8/K2pP3/8/8/8/7k"));
}
