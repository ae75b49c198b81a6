use std::io::Cursor;

use darkswitch::chess::Rng;

use super::cause::Cause;
use super::*;
use crate::lab::games::pgn::Reader;
use crate::lab::games::stats::{Counts, Model, NoElo, Sprt, Verdict};
use crate::lab::output::Form;

/// Results by White's half points.
const RESULTS: [&str; 3] = ["0-1", "1/2-1/2", "1-0"];

fn text(tally: &Tally) -> String {
    document(tally).render(Form::Text)
}

fn game([white, black]: [&str; 2], round: usize, moves: &str, half_points: usize) -> String {
    let result = RESULTS[half_points];
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Round \"{round}\"]\n\n{moves} {result}\n\n")
}

/// One of 16384 different moves. The tally replays nothing, so they need not be legal.
fn word(number: usize) -> String {
    let square =
        |index: usize| format!("{}{}", char::from(b'a' + index as u8 % 8), index / 8 % 8 + 1);
    format!("{}{}{}", ["N", "B", "R", "Q"][number / 4096], square(number), square(number / 64))
}

/// Both games of a pair, in which `a` scores these half points.
fn pair([a, b]: [&str; 2], round: usize, [first, second]: [usize; 2]) -> [String; 2] {
    let moves = |reply| format!("1. {} {{book}} {reply} {{+0.10/5 0.010s}}", word(round));
    [game([a, b], round, &moves("e5"), first), game([b, a], round, &moves("c5"), 2 - second)]
}

/// Pairs by their kind: LL, LD, DD, WL, WD and WW.
fn pairs(players: [&str; 2], counts: [usize; 6]) -> Vec<String> {
    let kinds = [[0, 0], [0, 1], [1, 1], [2, 0], [2, 1], [2, 2]].into_iter().zip(counts);
    let mut results: Vec<_> = kinds.flat_map(|(kind, count)| vec![kind; count]).collect();
    Rng::new(1).shuffle(&mut results);
    results.into_iter().zip(1..).flat_map(|(kind, round)| pair(players, round, kind)).collect()
}

fn setup(players: &[&str], bounds: Option<[f64; 2]>) -> Setup {
    Setup {
        players: players.iter().map(ToString::to_string).collect(),
        sprt: bounds.map(|bounds| Sprt::new(bounds, 0.05, 0.05, Model::Normalized).unwrap()),
        ..Setup::default()
    }
}

fn fill(mut tally: Tally, games: &[String]) -> Tally {
    for record in Reader::new("test", Cursor::new(games.concat())).unwrap() {
        tally.add(&record.unwrap()).unwrap();
    }
    tally.end_file();
    tally
}

fn ours(games: &[String]) -> Tally {
    fill(Tally::new(Setup::default()), games)
}

fn theirs(games: &[String]) -> Tally {
    fill(Tally::foreign(Setup::default()), games)
}

fn page(tally: Tally) -> String {
    Report {
        surveys: Vec::new(),
        progressions: Vec::new(),
        results: vec![tally],
        preface: Vec::new(),
        unfinished: Vec::new(),
    }
    .document(Vec::new())
    .render(Form::Html)
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no `{wanted}` in:\n{text}");
}

#[test]
fn the_block_has_the_lines_that_scripts_read_whatever_the_order_of_games() {
    let mut games = pairs(["dev", "base"], [120, 950, 1500, 600, 1080, 150]);
    Rng::new(2).shuffle(&mut games);
    let conditions = "8+0.08, 1t, 16MB, book.epd".into();
    let setup = Setup { conditions, ..setup(&["dev", "base"], Some([0.0, 5.0])) };
    let tally = fill(Tally::new(setup), &games);
    let expected = "\
--------------------------------------------------
Results of dev vs base (8+0.08, 1t, 16MB, book.epd):
Elo: 7.50 +/- 4.31, nElo: 12.64 +/- 7.26
LOS: 99.97 %, DrawRatio: 47.73 %, PairsRatio: 1.15
Games: 8800, Wins: 1980, Losses: 1790, Draws: 5030, Points: 4495.0 (51.08 %)
Ptnml(0-2): [120, 950, 2100, 1080, 150], WL/DD Ratio: 0.40
LLR: 3.69 (125.3%) (-2.94, 2.94) [0.00, 5.00]
Test: normalized model, bounds in nElo, alpha 0.05, beta 0.05
--------------------------------------------------
SPRT ([0.00, 5.00]) completed - H1 was accepted
";
    assert_has(&text(&tally), expected);
    assert_eq!(tally.warnings(), []);
    assert_has(
        &document(&tally).render(Form::Markdown),
        "| +7.5 +/- 4.3 | +12.6 +/- 7.3 | 100.0% | 8800 |",
    );
    assert_eq!(tally.status(), "+7.5 +/- 4.3 Elo, LLR 3.69");
    assert_has(&json(&tally).to_string(), r#""pentanomial": [120, 950, 2100, 1080, 150]"#);
    let path = tally.trace().unwrap().path();
    assert!((256..=515).contains(&path.len()), "{}", path.len());
    assert_eq!((path[0], path[path.len() - 1].0), ((0, 0.0), 8800));
}

#[test]
fn a_verdict_stands_and_a_test_can_run_out_of_games() {
    let setup = Setup { planned_games: Some(4), ..setup(&["a", "b"], Some([0.0, 100.0])) };
    let [wins, losses] = [[0, 0, 0, 0, 0, 20], [40, 0, 0, 0, 0, 0]].map(|it| pairs(["a", "b"], it));
    let tally = fill(fill(Tally::new(setup.clone()), &wins), &losses);
    assert!(tally.llr().unwrap() < -3.0);
    assert_eq!(tally.verdict(), Some(Verdict::H1));
    assert_has(&text(&fill(Tally::new(setup.clone()), &wins[..2])), "not decided yet");
    assert_has(&text(&fill(Tally::new(setup), &wins[..4])), "stopped - out of games");
}

#[test]
fn only_whole_pairs_count_in_a_run() {
    let mut games = pairs(["a", "b"], [0, 0, 0, 0, 2, 0]);
    games[3] = games[3].replace("1/2-1/2", "*");
    games.push(game(["a", "a"], 9, "1. e4", 2));
    let text = text(&ours(&games));
    assert_has(&text, "Games: 2, Wins: 1, Losses: 0, Draws: 1");
    for why in ["from unfinished pairs", "without a result", "without two different"] {
        assert_has(&text, &format!("Left out: 1 game {why}"));
    }
}

#[test]
fn other_runners_may_number_every_game_or_play_no_pairs() {
    let played = |index: usize, opening: usize| {
        let players = if index.is_multiple_of(2) { ["a", "b"] } else { ["b", "a"] };
        game(players, index, &format!("1. {} {{book}} e5", word(opening)), 2)
    };
    let repeated: Vec<_> = (0..10_000).map(|index| played(index, index / 2)).collect();
    assert_eq!(theirs(&repeated).pairs(0, 1), Counts([0, 0, 5000, 0, 0]));
    let single: Vec<_> = (0..100).map(|index| played(index, index)).collect();
    let text = text(&fill(Tally::foreign(setup(&[], Some([0.0, 5.0]))), &single));
    assert_has(&text, "Games: 100, Wins: 50, Losses: 50, Draws: 0, Points: 50.0 (50.00 %)\nLLR");
    assert_has(&text, "not in pairs");
}

#[test]
fn comments_give_each_player_its_effort() {
    let moves = "1... e5 {Book} 2. Nf3 {+0.31/14 0.200s, n=1000} Nc6 {-0.20/8 0.000s, n=50, nps=100000} \
                 3. Bb5 {+M5/245 0.4s, n=2000, White wins by adjudication}";
    let fen = "[FEN \"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\"]\n";
    let tally = theirs(&[fen.to_string() + &game(["a", "b"], 1, moves, 2)]);
    let table = tables::efforts(&tally).unwrap().markdown();
    assert_has(&table, "| a | 14.00 | 1500 | 300.0 | 5 |\n| b | 8.00 | 50 | 0.5 | 100 |");
    assert_eq!(tables::efforts(&theirs(&[game(["a", "b"], 1, "1. e4 {a/b is good}", 2)])), None);
}

#[test]
fn every_reason_is_recognised() {
    for (reason, cause) in [
        ("White mates", Cause::Checkmate),
        ("Draw by adjudication", Cause::Adjudication),
        ("Black resigns", Cause::Resignation),
        ("Draw by 3-fold repetition", Cause::Repetition),
        ("Draw by fifty moves rule", Cause::FiftyMoves),
        ("Draw by stalemate", Cause::Stalemate),
        ("Draw by insufficient mating material", Cause::InsufficientMaterial),
        ("Black loses on time (12ms overrun)", Cause::Time),
        ("Black makes an illegal move: stall", Cause::IllegalMove),
        ("Black disconnects (illegal instruction)", Cause::Disconnection),
        ("Black's connection stalls", Cause::Stall),
        ("Black forfeits on time", Cause::Time),
        ("White wins by checkmate.", Cause::Checkmate),
        ("Arena Adjudication", Cause::Adjudication),
        ("Draw by agreement", Cause::Agreement),
        ("a fine move that installs a knight", Cause::Unstated),
        ("Checkmate is now unavoidable. Nf3 was best.", Cause::Unstated),
    ] {
        for moves in [format!("1. e4 {{0.00/1 0s, {reason}}}"), format!("{{{reason}}}")] {
            let tally = theirs(&[game(["a", "b"], 1, &moves, 2)]);
            assert_eq!(tally.profiles[1].endings[&cause], Counts([1, 0, 0]), "{reason}");
            assert_eq!(text(&tally).contains("b forfeited 1 game"), cause.is_forfeit(), "{reason}");
        }
    }
}

#[test]
fn tags_give_the_reason_where_comments_do_not() {
    for (tags, cause) in [
        ("[Termination \"50 moves rule\"]", Cause::FiftyMoves),
        ("[Termination \"rules infraction\"]", Cause::IllegalMove),
        ("[Termination \"Time forfeit\"]", Cause::Time),
        ("[Termination \"stalled connection\"]", Cause::Stall),
        ("[Termination \"Crash won by resignation\"]", Cause::Resignation),
        (
            "[Termination \"adjudication\"][TerminationDetails \"3-Fold repetition\"]",
            Cause::Repetition,
        ),
        ("[TerminationDetails \"TCEC win rule\"]", Cause::Adjudication),
    ] {
        let tally = theirs(&[format!("{tags}\n"), game(["Crash", "b"], 1, "1. e4 {30/20}", 2)]);
        assert_eq!(tally.profiles[1].endings[&cause], Counts([1, 0, 0]), "{tags}");
    }
}

#[test]
fn unmarked_book_moves_are_found_by_their_lack_of_a_search() {
    for book in [" {+0.00/1 0s}", "", " {[%eval 0,0] [%emt 0:00:00]}"] {
        let played = |index: usize, opening: usize| {
            let searched = format!("{} {{(Nc3) +0.30/20 9s}} Nf6 {{-0.30/20 9s}}", word(index));
            let moves = format!("1. {}{book} e5{book} 2. {searched}", word(opening));
            game([["a", "b"], ["b", "a"]][index % 2], index, &moves, 2)
        };
        let independent = theirs(&(0..4).map(|index| played(index, index)).collect::<Vec<_>>());
        assert!(!independent.is_paired() && independent.reused_openings() == 0, "{book}");
        let effort = independent.profiles[0].effort;
        assert_eq!((effort.depth.value(), effort.seconds.value()), (Some(20.0), Some(9.0)));
        let paired = theirs(&(0..4).map(|index| played(index, index / 2)).collect::<Vec<_>>());
        assert_eq!(paired.pairs(0, 1), Counts([0, 0, 2, 0, 0]), "{book}");
    }
}

#[test]
fn clocks_give_the_time_of_each_move() {
    let moves = "1. e4 { [%clk 0:03:00] } e5 { [%clk 0:03:00] } \
                 2. Nf3 { [%eval 0.2] [%clk 0:02:57] } Nc6 { [%clk 0:03:01] }";
    let tally = theirs(&["[TimeControl \"180+2\"]\n".into(), game(["a", "b"], 1, moves, 2)]);
    assert_eq!(
        [0, 1].map(|side| tally.profiles[side].effort.seconds.value()),
        [Some(5.0), Some(1.0)]
    );
}

#[test]
fn identical_players_are_noticed() {
    let mirrored = |nodes: [u32; 2]| {
        let one = |index: usize| {
            let (round, players) = (index / 2, [["a", "b"], ["b", "a"]][index % 2]);
            let comment = format!("+0.10/5 0.001s, n={}", nodes[index % 2]);
            game(players, round, &format!("1. {} {{book}} e5 {{{comment}}}", word(round)), 2)
        };
        ours(&(0..20).map(one).collect::<Vec<_>>())
    };
    assert!(mirrored([70, 70]).only_repeats());
    assert_has(&text(&mirrored([70, 70])), "identical trees");
    assert_has(&text(&mirrored([70, 80])), "In 10 of 10 pairs both games have the same moves");
    assert!(!ours(&pairs(["a", "b"], [0, 0, 60, 0, 0, 0])).only_repeats());
}

#[test]
fn small_samples_sweeps_and_repeats_are_flagged() {
    let warnings = |games: &[String]| -> String {
        ours(games).warnings().into_iter().map(|warning| warning.sentence).collect()
    };
    assert_has(&warnings(&pairs(["a", "b"], [0, 0, 1, 0, 3, 0])), "only 4 pairs");
    assert_has(&warnings(&pairs(["a", "b"], [0, 0, 0, 0, 0, 50])), "scored nothing");
    let games = pairs(["a", "b"], [0, 20, 20, 0, 20, 0]);
    assert_eq!(warnings(&games), "");
    let twice = [games.concat(), games.concat()];
    assert_has(&warnings(&twice), "120 of the 240 games repeat earlier ones");
    let varied = [games.concat(), games.concat().replace("5 {+", "6 {+")];
    assert_has(&warnings(&varied), "50% of the games repeat an opening");
}

#[test]
fn repeated_games_count_once() {
    let four = pairs(["a", "b"], [0, 2, 2, 0, 0, 0]);
    let tally = fill(Tally::new(setup(&[], Some([0.0, 50.0]))), &[four.concat().repeat(26)]);
    assert_eq!((tally.games(), tally.pairs(0, 1)), (208, Counts([0, 2, 2, 0, 0])));
    assert_eq!((tally.evidence().elo, tally.verdict()), (Err(NoElo::TooFew), None));
    assert!(tally.only_repeats(), "an open-ended test must stop");
    assert_has(&text(&tally), "Elo: n/a, nElo: n/a\nLOS: n/a %");
    let singles = theirs(&[four[0].repeat(5), four[2].clone()]);
    assert_eq!((singles.standing(0, 1).games.games(), singles.repeats()), (2, 4));
    let results_only = theirs(&[game(["a", "b"], 1, "", 2).repeat(5)]);
    assert_eq!(results_only.standing(0, 1).games, Counts([0, 0, 5]));
}

#[test]
fn no_elo_is_shown_until_it_means_something() {
    for (counts, reason, status) in [
        ([0, 0, 0, 0, 0, 1], Some(NoElo::TooFew), "+2 =0 -0"),
        ([0, 0, 0, 0, 0, 60], Some(NoElo::WonAll), "+120 =0 -0"),
        ([60, 0, 0, 0, 0, 0], Some(NoElo::LostAll), "+0 =0 -120"),
        ([0, 0, 30, 30, 0, 0], Some(NoElo::AllAlike), "+30 =60 -30"),
        ([0, 0, 2, 0, 9, 9], None, "+27 =13 -0"),
    ] {
        let tally = ours(&pairs(["a", "b"], counts));
        let evidence = tally.evidence();
        assert_eq!((evidence.elo.err(), tally.status().as_str()), (reason, status));
        assert!(!evidence.is_significant() && !evidence.warnings.is_empty(), "{counts:?}");
    }
}

#[test]
fn a_player_without_pairs_or_points_leaves_the_others_their_ratings() {
    let mut games = pairs(["a", "b"], [0, 0, 0, 1, 0, 1]);
    games.push(game(["a", "c"], 3, "1. c4 {book} Nf6", 2));
    games.push(game(["d", "b"], 4, "1. c4 {book} Nf6", 2));
    let expected = "\
1  d            -    -      1    1      0     0  100.0%
2  a        +95.1    -      5    4      0     1   80.0%
3  b        -95.1    -      5    1      0     4   20.0%
4  c            -    -      1    0      0     1    0.0%
";
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&words(&block(&theirs(&games))), &words(expected));
}

#[test]
fn a_tournament_is_ranked() {
    let mut games = pairs(["weak", "middle"], [20, 30, 10, 0, 0, 0]);
    games.extend(pairs(["best", "middle"], [0, 0, 10, 0, 30, 20]));
    // Each link has an error of 45.8: times √5/3 at the ends of the chain, √2/3 in its middle.
    let expected = "\
#  Player     Elo   +/-  Games  Won  Drawn  Lost  Score
1  best    +231.9  34.1    120   70     50     0  79.2%
2  middle    +0.0  21.6    240   70    100    70  50.0%
3  weak    -231.9  34.1    120    0     50    70  20.8%

#  Player       1       2       3
1  best         -  95/120       -
2  middle  25/120       -  95/120
3  weak         -  25/120       -
";
    assert_has(&block(&ours(&games)), expected);
    assert_has(&page(ours(&games)), "Cross table");
    games.extend(pairs(["far", "away"], [0, 0, 1, 0, 0, 0]));
    assert_has(&text(&ours(&games)), "There is no rating for far, away");
}

#[test]
fn no_output_holds_a_non_number_or_a_name_as_markup() {
    let (mut rng, names) = (Rng::new(4), ["<script>", "b\u{1b}[2J", "c"]);
    for _ in 0..200 {
        let size = rng.below(4);
        let mut games = Vec::new();
        for opponent in 1..size {
            let counts = std::array::from_fn(|_| rng.pick(&[0, 0, 0, 1, 9]).unwrap());
            games.extend(pairs([names[0], names[opponent]], counts));
        }
        let setup = setup(&names[..size], (size == 2).then_some([0.0, 5.0]));
        let tally = fill(Tally::new(setup), &games);
        let (text, markdown) = (text(&tally), document(&tally).render(Form::Markdown));
        let (json, page) = (json(&tally).to_string(), page(tally));
        assert!(!page.contains("<script") && !json.contains("<script"));
        for output in [text, markdown, page, json] {
            let mut words = output.split(|c: char| !c.is_ascii_alphabetic());
            assert!(!words.any(|word| matches!(word, "NaN" | "inf")), "{output}");
            assert!(!output.contains('\u{1b}'), "{output}");
        }
    }
}

#[test]
fn the_forecast_is_rounded() {
    let forecast = forecast(&setup(&[], Some([0.0, 5.0])).sprt.unwrap());
    assert_has(&forecast, "about 26000 games if the truth is on a bound, 42000 if it is midway");
}
