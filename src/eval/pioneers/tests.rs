use super::*;
use crate::chess::tests::{game, position, random_positions};
use crate::chess::{LosAlamos, Standard, Variant};
use crate::personality::{EvalKind, Live, Values};

const START: &str = Variant::Chess.start_fen();

fn styled<E: Evaluator, R: Rules>(position: &Position, change: impl Fn(&mut Values)) -> i32 {
    let mut values = Values::default();
    values.eval.kind = EvalKind::Bernstein;
    values.style.enabled = true;
    change(&mut values);
    let p: Live = Live::from_values(values);
    let mut evaluator = E::new(&p);
    evaluator.set_root(&p, position);
    evaluator.evaluate::<R>(&p, position, -Score::INFINITE, Score::INFINITE).score.0
}

fn score<E: Evaluator>(position: &Position) -> i32 {
    styled::<E, Standard>(position, |_| ())
}

#[test]
fn shannon_counts_each_fault_of_a_pawn() {
    let faults = |fen| Color::ALL.map(|color| shannon::weak_pawns(&position(fen), color));
    assert_eq!(faults(START), [0, 0]);
    // Tripled and isolated: two doubled and three isolated.
    assert_eq!(faults("4k3/6pp/8/8/P7/P7/P7/4K3 w - -"), [5, 0]);
    // d3 and d6 are backward only while an enemy pawn attacks the square ahead.
    assert_eq!(faults("4k3/8/3p4/4p3/4P3/3P4/8/4K3 w - -"), [1, 1]);
    assert_eq!(faults("4k3/8/3pp3/8/4P3/3P4/8/4K3 w - -"), [0, 0]);
}

#[test]
fn the_sums_match_their_formulas() {
    // Black has 20 moves against 30.
    let open = *game(START, "e2e4").position();
    assert_eq!((score::<Shannon>(&open), score::<Maniac>(&open)), (-100, -125));
    // A rook and an isolated pawn.
    let ending = position("7k/8/8/8/8/8/P7/KR6 w - -");
    let moves = ending.legal_moves().len() as i32 - ending.passed().legal_moves().len() as i32;
    assert_eq!(score::<Shannon>(&ending), 600 - 50 + 10 * moves);
    // On the small board a rook in the corner has ten squares, and the kings have five and three.
    let small = position("5k/6/6/6/5K/R5 w - - 0 1");
    assert_eq!(styled::<Maniac, LosAlamos>(&small, |_| ()), 500 + (10 + 5 - 3) * 100 / 8);
}

#[test]
fn ratios_are_logarithmic_monotonic_and_exactly_antisymmetric() {
    for theirs in 1..230 {
        let mut previous = i32::MIN;
        for ours in 1..230 {
            let score = ratio::centipawns(ours, theirs, 41.0);
            let exact = 4100.0 * (f64::from(ours) / f64::from(theirs)).ln();
            assert!((f64::from(score) - exact).abs() < 0.51, "{ours}/{theirs}");
            assert!(previous < score && score < Score::MAX_EVAL.0, "{ours}/{theirs}");
            assert_eq!(score, -ratio::centipawns(theirs, ours, 41.0));
            assert_eq!(score, ratio::centipawns(3 * ours, 3 * theirs, 41.0));
            previous = score;
        }
    }
}

#[test]
fn a_ratio_favours_exchanges_when_ahead() {
    let pawn_up = position("rnbqkbnr/1ppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -");
    let traded = position("rnb1kbnr/1ppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w - -");
    assert_eq!(score::<Turochamp>(&pawn_up), 101);
    assert!(score::<Turochamp>(&traded) > 130);
    assert!(score::<Bernstein>(&traded) > score::<Bernstein>(&pawn_up) + 10);
}

#[test]
fn bernstein_divides_the_sums_of_four_terms() {
    // White: 5 moves, 5 squares, 3 of them by the king, and a pawn. Black: 3 of each.
    let ending = position("7k/8/8/8/8/8/3P4/K7 w - -");
    for factor in [20, 5] {
        let expected = ratio::centipawns(13 + factor, 9, 39.0 + 47.0 / f64::from(factor));
        assert_eq!(
            styled::<Bernstein, Standard>(&ending, |v| v.eval.material_factor = factor),
            expected
        );
    }
}

#[test]
fn no_formula_cares_whose_turn_it_is() {
    fn check<E: Evaluator>(position: &Position) {
        assert_eq!(score::<E>(position), -score::<E>(&position.passed()), "{position:?}");
    }
    let quiet = |position: &&Position| !position.in_check() && position.en_passant().is_none();
    for position in random_positions(6, 4).iter().step_by(5).filter(quiet) {
        check::<Shannon>(position);
        check::<Turochamp>(position);
        check::<Maniac>(position);
        check::<Bernstein>(position);
    }
}

#[test]
fn each_style_percentage_reaches_the_formulas_that_have_its_terms() {
    fn moved<E: Evaluator>() -> [bool; 6] {
        let ending = position("7k/8/8/8/8/8/P7/KR6 w - -");
        let changes: [fn(&mut Values); 6] = [
            |v| v.style.material_percent = 150,
            |v| v.style.placement_percent = 150,
            |v| v.style.pawns_percent = 150,
            |v| v.style.mobility_percent = 150,
            |v| v.style.attack_percent = 150,
            |v| v.style.defence_percent = 150,
        ];
        changes.map(|change| styled::<E, Standard>(&ending, change) != score::<E>(&ending))
    }
    assert_eq!(moved::<Shannon>(), [true, false, true, true, false, false]);
    assert_eq!(moved::<Turochamp>(), [true, false, false, false, false, false]);
    assert_eq!(moved::<Maniac>(), [true, false, false, true, false, false]);
    assert_eq!(moved::<Bernstein>(), [true, true, false, true, true, true]);
}
