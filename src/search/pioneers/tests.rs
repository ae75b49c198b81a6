use super::*;
use crate::chess::tests::{game, position, random_positions};
use crate::chess::{LosAlamos, Standard, Variant};
use crate::personality::{Live, Values};

const START: &str = Variant::Chess.start_fen();

fn selector(width: Option<i32>, shannon: bool) -> Live {
    let mut values = Values::default();
    values.plausible_moves.enabled = width.is_some();
    values.plausible_moves.width = width.unwrap_or(1);
    values.shannon_selection.enabled = shannon;
    Live::from_values(values)
}

fn names(moves: &[Move]) -> String {
    moves.iter().map(|mv| mv.uci(false).to_string()).collect::<Vec<_>>().join(" ")
}

fn plausible(fen: &str) -> String {
    names(&select::<_, Standard>(&selector(Some(7), false), &position(fen), Ply::ROOT).moves)
}

fn describe(selection: &Selection) -> (String, bool) {
    (names(&selection.moves), selection.may_stand_pat)
}

#[test]
fn bernstein_lists_his_seven_opening_moves() {
    assert_eq!(plausible(START), "b1c3 g1f3 b1a3 g1h3 e2e4 e2e3 d2d4");
    assert_eq!(plausible(&START.replace(" w ", " b ")), "b8c6 g8f6 b8a6 g8h6 e7e5 e7e6 d7d5");
}

#[test]
fn bernstein_answers_check_by_capture_then_interposition_then_flight() {
    assert_eq!(plausible("R3r2k/8/8/8/8/8/3P1P2/3QKB2 w - -"), "a8e8 f1e2 d1e2");
    assert_eq!(plausible("R3r2k/8/8/8/8/8/3P1P2/3NK3 w - -"), "a8e8 d1e3 e1f1");
}

#[test]
fn bernstein_wins_then_saves_then_exchanges_then_castles_and_stops() {
    assert_eq!(plausible("4k3/8/8/8/8/8/8/4K2R w K -"), "e1g1");
    // The a-pawn wins a rook, the attacked knight has two safe squares, and fxg6 is an even trade.
    let busy = "4k3/7p/1r4p1/P4P2/8/p1p5/P1b2PPP/1N2K2R w K -";
    assert_eq!(plausible(busy), "a5b6 b1a3 b1c3 f5g6 e1g1");
}

#[test]
fn bernstein_prefers_key_squares_to_open_files_to_pawn_moves() {
    let listed = plausible("7k/p6p/8/8/4N3/1P6/P6P/R6K w - -");
    assert!(listed.starts_with("a1d1 a1e1 a1c1 a1f1 a1g1 b3b4"), "{listed}");
    let listed = plausible("7k/p6p/8/4N3/8/1P6/P6P/R6K w - -");
    assert!(listed.starts_with("e5c4 a1d1"), "{listed}");
}

#[test]
fn shannon_demands_more_as_the_ply_rises() {
    let open = *game(START, "e2e4 d7d5").position();
    let at = |ply| describe(&select::<_, Standard>(&selector(None, true), &open, Ply(ply)));
    assert_eq!((at(1).0.split(' ').count(), at(1).1), (open.legal_moves().len(), false));
    let (medium, may_stand_pat) = at(3);
    assert!(may_stand_pat && medium.starts_with("e4d5 f1b5"), "{medium}");
    for (mv, listed) in [("g1f3", true), ("f2f3", true), ("e4e5", true), ("a2a3", false)] {
        assert_eq!(medium.contains(mv), listed, "{mv}");
    }
    assert_eq!(at(4), ("e4d5 f1b5".to_owned(), true));
}

#[test]
fn shannon_counts_a_threat_of_mate_as_an_attack() {
    let before = position("6k1/5ppp/8/8/8/8/PPP5/1KR5 w - -");
    let moves = names(&select::<_, Standard>(&selector(None, true), &before, Ply(2)).moves);
    assert_eq!(moves, "c1d1 c1e1");
}

#[test]
fn shannon_follows_only_unstable_positions() {
    let follow = |moves, depth| {
        describe(&shannon::until_stable::<Standard>(game(START, moves).position(), Depth(depth)))
    };
    // Here exd5 and Bb5+ are legal, but every attacked piece is defended.
    assert_eq!(follow("e2e4 e7e6 b1c3 d7d5", 0), (String::new(), true));
    assert_eq!(follow("e2e4 d7d5", 0), ("e4d5 f1b5".to_owned(), true));
    assert_eq!(follow("e2e4 d7d5", -2), ("e4d5".to_owned(), true));
    assert_eq!(follow("e2e4 f7f5 d1h5", -9), ("g7g6".to_owned(), false));
}

#[test]
fn turochamp_considers_four_kinds_of_move() {
    let considerable = |fen, last_capture| {
        describe(&turochamp::considerable_moves::<Standard>(&position(fen), last_capture))
    };
    let even_trade = "4k3/8/2p5/3n4/8/4N3/8/4K3 w - -";
    assert_eq!(considerable(even_trade, None), (String::new(), true));
    assert_eq!(considerable(even_trade, Some(Square::D5)).0, "e3d5");
    assert_eq!(considerable("4k3/8/8/3n4/8/4N3/8/4K3 w - -", None).0, "e3d5");
    assert_eq!(considerable("4k3/8/2p5/3b4/8/4N3/8/4K3 w - -", None).0, "e3d5");
    assert_eq!(considerable("7k/8/6K1/8/8/8/8/R7 w - -", None), ("a1a8".to_owned(), true));
    assert_eq!(considerable("7k/8/8/8/8/8/6q1/7K w - -", None), ("h1g2".to_owned(), false));
}

fn position_play_gain(before: &Position, mv: Move) -> i32 {
    position_play::<Standard>(before, mv) - turochamp::standing_value::<Standard>(before)
}

#[test]
fn position_play_values_match_the_glennie_game() {
    let start = position(START);
    assert_eq!(turochamp::standing_value::<Standard>(&start), 102);
    let best = start.legal_moves().into_iter().max_by_key(|&mv| position_play_gain(&start, mv));
    assert_eq!(best, start.parse_uci("e2e3"));
    assert_eq!(position_play_gain(&start, best.unwrap()), 44);

    let played = "e2e4 e7e5 b1c3 g8f6 d2d4 f8b4 g1f3 d7d6 c1d2 b8c6 d4d5 c6d4 h2h4 c8g4 a2a4";
    let game = game(START, played);
    let whites = game.positions().iter().zip(game.moves()).step_by(2);
    let gains: Vec<_> = whites.map(|(before, &mv)| position_play_gain(before, mv)).collect();
    assert_eq!(gains, [42, 31, 26, 20, 35, 2, 11, 10]);
}

#[test]
fn position_play_rewards_castling_checks_and_mate_threats() {
    let bonus = |fen, text| {
        let before = position(fen);
        let mv = position(fen).parse_uci(text).unwrap();
        position_play::<Standard>(&before, mv)
            - turochamp::standing_value::<Standard>(&before.after(mv).passed())
    };
    assert_eq!(bonus("4k3/8/8/8/8/8/8/4K2R w K -", "e1g1"), 30);
    assert_eq!(bonus("4k3/8/8/8/8/8/8/4K2R w K -", "h1h8"), 5);
    assert_eq!(bonus("6k1/5ppp/8/8/8/8/PPP5/1KR5 w - -", "c1d1"), 10);
}

fn assert_selections_are_sound<R: Rules>(position: &Position) {
    let legal = position.legal_moves();
    let check = |selection: Selection, most: usize| {
        let moves = &selection.moves;
        assert!(moves.len() <= most && moves.iter().all(|mv| legal.contains(mv)), "{position:?}");
        assert!((1..moves.len()).all(|i| !moves[..i].contains(&moves[i])), "{position:?}");
        assert!(selection.may_stand_pat || !moves.is_empty() || legal.is_empty(), "{position:?}");
    };
    for (width, shannon) in [(Some(1), false), (Some(7), false), (None, true), (Some(3), true)] {
        let p = selector(width, shannon);
        for ply in [0, 2, 4] {
            let selection = select::<_, R>(&p, position, Ply(ply));
            assert!(!selection.may_stand_pat || ply > 0 && shannon && !position.in_check());
            check(selection, width.map_or(MAX_MOVES, |width| width as usize));
        }
    }
    check(shannon::until_stable::<R>(position, Depth::HORIZON), MAX_MOVES);
    check(turochamp::considerable_moves::<R>(position, None), MAX_MOVES);
}

#[test]
fn every_selector_offers_distinct_legal_moves_or_the_static_score() {
    random_positions(5, 8).iter().for_each(assert_selections_are_sound::<Standard>);
    let mut rng = crate::chess::Rng::new(5);
    let mut small = Position::start(Variant::LosAlamos);
    for _ in 0..600 {
        assert_selections_are_sound::<LosAlamos>(&small);
        let next = rng.pick(&small.legal_moves()).map(|mv| small.after(mv));
        small = next.unwrap_or(Position::start(Variant::LosAlamos));
    }
}
