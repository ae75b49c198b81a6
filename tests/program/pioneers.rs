//! The shipped pioneers against the historical record, and the switches for variation.

use crate::twin::{settings, with_twin};
use darkswitch::chess::notation::{parse_move, san};
use darkswitch::chess::{Color, Depth, Ending, Game, LosAlamos, Position, Score, Variant};
use darkswitch::personality::{RulesKind, ShippedFiles};
use darkswitch::search::{PlayerClock, SearchLimits, SearchResult, Signals};
use std::collections::BTreeSet;
use std::time::Duration;

const START: &str = Variant::Chess.start_fen();
const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/2NBPN2/PP3PPP/R1BQ1RK1 w - - 0 8";
const PIONEERS: [&str; 6] =
    ["shannon-a", "shannon-b", "turochamp", "los-alamos", "maniac", "bernstein"];

const GLENNIE: &str = "e4 e5 Nc3 Nf6 d4 Bb4 Nf3 d6 Bd2 Nc6 d5 Nd4 h4 Bg4 a4 Nxf3+ gxf3 Bh5 Bb5+ c6 \
    dxc6 O-O cxb7 Rb8 Ba6 Qa5 Qe2 Nd7 Rg1 Nc5 Rg5 Bg6 Bb5 Nxb7 O-O-O Nc5 Bc6 Rfc8 Bd5 Bxc3";
const GLENNIE_USUAL_END: &str =
    "Bxc3 Qxa4 Kd2 Ne6 Rg4 Nd4 Qd3 Nb5 Bb3 Qa6 Bc4 Bh5 Rg3 Qa4 Bxb5 Qxb5 Qxd6 Rd8";
const GLENNIE_TYPESCRIPT_END: &str =
    "bxc3 Qxa4 Be3 Qa3+ Kd2 Na4 Bxa7 Rb2 c4 Qc3+ Kc1 Ra2 Bxf7+ Bxf7 Rxg7+ Kxg7 Be3 Ra1#";
const KASPAROV: &str = "e3 Nf6 Nc3 d5 Nh3 e5 Qf3 Nc6 Bd3 e4 Bxe4 dxe4 Nxe4 Be7 Ng3 O-O O-O Bg4 Qf4 \
    Bd6 Qc4 Bxh3 gxh3 Qd7 h4 Qh3 b3 Ng4 Re1 Qxh2+ Kf1 Qxf2#";
const MANIAC: &str = "d3 b4 Nf3 d4 b3 e4 Ne1 a4 bxa4 Nxa4 Kd2 Nc3 Nxc3 bxc3+ Kd1 f4 a3 Rb6 a4 Ra6 \
    a5 Kd5 Qa3 Qb5 Qa2+ Ke5 Rb1 Rxa5 Rxb5 Rxa2 Rb1 Ra5 f3 Ra4 fxe4 c4 Nf3+ Kd6 e5+ Kd5 exf6=Q Nc5 \
    Qxd4+ Kc6 Ne5#";
const IBM_704: &str = "e4 e5 Bc4 b6 d3 Nf6 Bg5 Bb7 Bxf6 Qxf6 Nf3 c6 O-O d5 exd5 cxd5 Bb5+ Nc6 c4 \
    dxc4 Bxc6+ Qxc6 dxc4 e4 Ng5 Qg6 Nh3 e3 f3 Bc5 Re1 O-O Nc3 e2+ Nf2 Bxf3 g3 exd1=Q Nxd1 Qc2 b3 \
    Rad8 h4 Rxd1";

fn replay(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(Position::from_fen(fen).unwrap());
    for text in moves.split_whitespace() {
        let mv = parse_move(game.position(), text).unwrap();
        assert_eq!(san(game.position(), mv), text);
        game.push(mv);
    }
    game
}

fn plays_small_board(player: &str) -> bool {
    settings(player).values().search.rules == RulesKind::LosAlamos
}

/// Searches with the live twin; `stop_at` sends the stop signal when that depth is reported.
fn search_until(
    player: &str,
    fen: &str,
    limits: &SearchLimits,
    stop_at: Option<Depth>,
) -> SearchResult {
    let (game, signals) = (replay(fen, ""), Signals::new(false));
    with_twin(settings(player), 1, |_, search| {
        search(&game, limits, &signals, &mut |line| {
            if Some(line.depth) == stop_at {
                signals.stop();
            }
        })
    })
}

fn search(player: &str, fen: &str, limits: &SearchLimits) -> SearchResult {
    search_until(player, fen, limits, None)
}

fn choice(player: &str, fen: &str, limits: &SearchLimits) -> String {
    san(replay(fen, "").position(), search(player, fen, limits).best.unwrap())
}

fn to_depth(plies: i32) -> SearchLimits {
    SearchLimits { depth: Some(Depth(plies)), ..SearchLimits::default() }
}

fn start_for(player: &str) -> &'static str {
    if plays_small_board(player) { Variant::LosAlamos.start_fen() } else { START }
}

#[test]
fn los_alamos_perft_matches_the_table() {
    fn perft(position: &Position, depth: usize) -> u64 {
        match depth {
            1 => position.count_moves::<LosAlamos>() as u64,
            _ => {
                position.legal_moves().iter().map(|&mv| perft(&position.after(mv), depth - 1)).sum()
            }
        }
    }
    for (board, counts) in [
        ("rnqknr/pppppp/6/6/PPPPPP/RNQKNR w", [10, 100, 1212, 14332, 191_846, 2_549_164]),
        ("r1qknr/2p2p/3pp1/2pP2/P1PKPP/R1Q1NR w", [1, 16, 192, 3208, 42954, 761_853]),
        ("r3nr/Pqpk2/3ppp/Q1pP2/2P1PP/R2KNR w", [16, 283, 4656, 77884, 1_356_177, 22_276_385]),
        ("4nr/3kP1/r1pp1p/2pP1N/2P1P1/1R1K1R w", [19, 197, 3581, 43141, 781_244, 10_217_350]),
        ("1n3k/P2P2/6/6/1p3p/K3N1 w", [3, 36, 469, 4945, 62962, 763_289]),
        ("3k1r/1q4/2P3/R2n2/2N2Q/3K2 b", [30, 756, 15255, 356_818, 6_981_709, 152_365_780]),
    ] {
        let position = Position::from_fen(&format!("{board} - - 0 1")).unwrap();
        assert_eq!([1, 2, 3, 4, 5, 6].map(|depth| perft(&position, depth)), counts, "{board}");
    }
}

#[test]
fn the_historical_games_replay() {
    let won_by = |winner| Some(Ending::Checkmate { winner });
    assert_eq!(replay(START, &format!("{GLENNIE} {GLENNIE_USUAL_END}")).moves().len(), 58);
    let typescript = replay(START, &format!("{GLENNIE} {GLENNIE_TYPESCRIPT_END}"));
    assert_eq!(typescript.ending(), won_by(Color::Black));
    assert_eq!(replay(START, KASPAROV).ending(), won_by(Color::Black));
    assert_eq!(replay(START, IBM_704).moves().len(), 44);
    let maniac = replay(Variant::LosAlamos.start_fen(), MANIAC);
    assert_eq!(maniac.ending(), won_by(Color::White));
    assert_eq!(maniac.position().fen(), "2k3/2n1N1/r1pQ1p/2pP2/2P1P1/1R1K1R b - - 2 23");
}

#[test]
fn turochamp_opens_e3() {
    assert_eq!(choice("turochamp", START, &SearchLimits::default()), "e3");
}

#[test]
fn bernstein_interposes_the_queen_as_published() {
    let in_check = "rnb1k2r/p4ppp/2p5/2p5/2B1q3/8/PPP2PPP/R2QK1NR w KQkq - 0 1";
    assert_eq!(choice("bernstein", in_check, &SearchLimits::default()), "Qe2");
}

#[test]
fn bernstein_examines_2800_positions_at_most() {
    let nodes = |plies| search("bernstein", START, &to_depth(plies)).nodes;
    let last_iteration = nodes(4) - nodes(3);
    assert!((2600..=2800).contains(&last_iteration), "{last_iteration}");
}

#[test]
fn each_pioneer_stops_at_its_historical_depth() {
    let depth = |name| search(name, start_for(name), &SearchLimits::default()).depth.0;
    assert_eq!(PIONEERS.map(depth), [4, 4, 2, 4, 4, 4]);
}

#[test]
fn alpha_beta_plays_the_moves_of_minimax() {
    let game = replay(START, IBM_704);
    for (name, plies) in
        [("shannon-a", 3), ("shannon-b", 1), ("turochamp", 2), ("maniac", 3), ("bernstein", 4)]
    {
        for position in game.positions().iter().take(16).step_by(3) {
            let [minimax, alpha_beta] = ["minimax", "alpha-beta"].map(|algorithm| {
                let player = format!("{name}+search.algorithm={algorithm}");
                search(&player, &position.fen(), &to_depth(plies))
            });
            assert_eq!(
                (minimax.best, minimax.score),
                (alpha_beta.best, alpha_beta.score),
                "{name}"
            );
            assert!(alpha_beta.nodes <= minimax.nodes, "{name}");
        }
    }
}

#[test]
fn type_a_grabs_a_defended_pawn_at_its_horizon_and_the_others_do_not() {
    let bait = "6k1/5pp1/2p4p/3p4/8/8/5PPP/3Q2K1 w - - 0 1";
    assert_eq!(choice("shannon-a", bait, &to_depth(1)), "Qxd5");
    for name in ["shannon-b", "turochamp"] {
        assert_ne!(choice(name, bait, &to_depth(1)), "Qxd5", "{name}");
    }
}

#[test]
fn every_personality_has_no_move_when_mated_or_stalemated() {
    for name in ShippedFiles::embedded().names() {
        let [mated, stalemated] = if plays_small_board(name) {
            ["R4k/6/4K1/6/6/6 b - - 0 1", "5k/3Q2/4K1/6/6/6 b - - 0 1"]
        } else {
            ["R6k/8/6K1/8/8/8/8/8 b - - 0 1", "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"]
        };
        let outcome = search(name, mated, &SearchLimits::default());
        assert_eq!((outcome.best, outcome.score), (None, -Score::MATE), "{name}");
        let outcome = search(name, stalemated, &SearchLimits::default());
        assert_eq!((outcome.best, outcome.score), (None, Score::DRAW), "{name}");
    }
}

/// No search could finish the depth asked for, so returning at all shows that the limit was obeyed.
#[test]
fn every_personality_obeys_stop_clocks_and_node_limits() {
    let endless = to_depth(100);
    let clock =
        |millis| PlayerClock { remaining: Duration::from_millis(millis), ..PlayerClock::default() };
    for name in ShippedFiles::embedded().names() {
        let fen = if plays_small_board(name) { start_for(name) } else { MIDDLEGAME };
        let limited = [
            SearchLimits { clock: Some(clock(100)), ..endless.clone() },
            SearchLimits { clock: Some(clock(0)), ..endless.clone() },
            SearchLimits { movetime: Some(Duration::from_millis(5)), ..endless.clone() },
            SearchLimits { nodes: Some(1), ..endless.clone() },
        ];
        let stopped = search_until(name, fen, &endless, Some(Depth(2)));
        for outcome in limited.iter().map(|limits| search(name, fen, limits)).chain([stopped]) {
            let legal = replay(fen, "").position().legal_moves();
            assert!(legal.contains(&outcome.best.unwrap()) && outcome.depth < 100, "{name}");
        }
    }
}

#[test]
fn the_parts_mix_with_a_later_search() {
    let hanging_queen = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3";
    let plain = search("darkthought", hanging_queen, &to_depth(5));
    for overrides in [
        "plausible_moves.width=7",
        "shannon_selection.enabled=true",
        "plausible_moves.width=3+shannon_selection.all_plies=1+quiescence.rule=stability",
        "eval.kind=turochamp+quiescence.rule=considerable+position_play.enabled=true",
        "eval.kind=bernstein",
    ] {
        let mixed = search(&format!("darkthought+{overrides}"), hanging_queen, &to_depth(5));
        assert_eq!(mixed.best, plain.best, "{overrides}");
        assert_ne!(mixed.nodes, plain.nodes, "{overrides}");
    }
}

#[test]
fn random_choice_draws_exactly_the_moves_within_the_margin() {
    let exact_score = |mv| {
        search("shannon-a", START, &SearchLimits { root_moves: vec![mv], ..to_depth(2) }).score.0
    };
    let moves = replay(START, "").position().legal_moves();
    let best = moves.iter().map(|&mv| exact_score(mv)).max().unwrap();
    let close: BTreeSet<_> =
        moves.iter().filter(|&&mv| exact_score(mv) >= best - 30).map(|mv| mv.bits()).collect();
    assert!(close.len() > 2 && close.len() < moves.len());

    let player = "shannon-a+search.algorithm=pvs+random_choice.margin=30";
    let draw =
        |seed| search(player, START, &SearchLimits { seed, ..to_depth(2) }).best.unwrap().bits();
    assert_eq!((0..60).map(draw).collect::<BTreeSet<_>>(), close);
    assert_eq!(draw(3), draw(3));
}
