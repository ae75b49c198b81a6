use super::movetext::{to_bytes, undecoded};
use super::*;
use crate::lab::games::pgn::{PgnGame, Reader};
use darkswitch::chess::Ply;
use darkswitch::chess::notation::parse_move;

const FOOLS_MATE: &str = r#"[Event "<script>"]
[White "A \"B\" C"]
[Result "0-1"]

{Before} 1. f3 $6 {[%eval 9.9] [%clk 0:01:00] Odd} (1. e4 {King's pawn} e5 (1... c5 $1)) e5!
2. g4 Qh4# 0-1"#;

/// White's score and the best move, for each position of the fool's mate.
type Judge = [(i32, &'static str); 5];
const STRICT: Judge = [(30, "e4"), (-60, "e5"), (-70, "Nc3"), (-31_999, "Qh4"), (-32_000, "")];
const LENIENT: Judge = [(0, "f3"), (0, "e5"), (0, "g4"), (-31_999, "Qh4"), (-32_000, "")];

/// Each `char` of `text` is one byte of the file.
fn read(text: &str) -> PgnGame {
    let reader = Reader::new("test", std::io::Cursor::new(to_bytes(text))).unwrap();
    reader.verbatim().next_or_unterminated().unwrap().unwrap()
}

fn reviewed(record: &PgnGame, judge: Judge) -> Review {
    let game = record.game().unwrap();
    let opinions = judge.iter().zip(game.positions()).map(|(&(score, best), position)| Opinion {
        score: Score(score),
        line: parse_move(position, best).into_iter().collect(),
    });
    Review { opinions: opinions.collect(), game }
}

fn annotate(text: &str, judge: Judge) -> String {
    let record = read(text);
    let annotator = format!("judge, {} nodes", judge[0].0);
    undecoded(&annotated(&record, &reviewed(&record, judge), &annotator))
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_ascii_whitespace()).join(" ")
}

#[test]
fn a_review_is_added_to_all_that_the_game_had() {
    assert_eq!(
        one_line(&annotate(FOOLS_MATE, STRICT)),
        "[Event \"<script>\"] [White \"A \\\"B\\\" C\"] [Result \"0-1\"] \
         [Annotator \"judge, 30 nodes\"] [WhiteAccuracy \"26.6\"] [BlackAccuracy \"100.0\"] \
         {Before} 1. f3 $6 {[%eval -0.60] Inaccuracy. e4 was best. [%mark author] [%clk 0:01:00] Odd} \
         ( 1. e4 {King's pawn} e5 ( 1... c5 $1 ) ) ( 1.e4 ) 1... e5! {[%eval -0.70]} \
         2. g4?? {[%eval #-1] Blunder. Nc3 was best.} ( 2.Nc3 ) 2... Qh4# 0-1"
    );
}

#[test]
fn a_new_review_replaces_all_of_an_earlier_one_and_nothing_of_a_persons() {
    for (game, own) in [
        (FOOLS_MATE, "1. f3 $6 {"),
        ("1. f3 e5 2. g4 {I was sure this was best.} Qh4# 0-1", "this was best.}"),
        ("1. f3 e5 2. g4?? Qh4# 0-1", "g4??"),
        ("1. f3! e5 2. g4 $4 Qh4# 0-1", "g4 $4"),
        ("1. f3 e5 2. g4?? {[%eval 1] Blunder. Nc3 was best.} (2.Nc3) Qh4#", "best.} ( 2.Nc3 )"),
        ("[Annotator \"Me\"]\n1. f3 e5 2. g4 Qh4# 0-1", "[Annotator \"Me\"]\n[WhiteAccuracy"),
    ] {
        for (first, second) in [(STRICT, LENIENT), (LENIENT, STRICT), (STRICT, STRICT)] {
            let direct = annotate(game, second);
            assert_eq!(annotate(&annotate(game, first), second), direct);
            assert!(one_line(&direct).contains(&one_line(own)), "{direct}");
        }
    }
    assert!(annotate("1. f3 e5 2. g4 {This was best.} *", STRICT).contains("g4??"));
}

#[test]
fn a_stored_review_is_replaced_even_after_another_program_or_a_person_saved_it() {
    let tags = "[Annotator \"flagship, 1000 nodes\"]\n[WhiteAccuracy \"30.7\"]\n\n";
    for (stored, own) in [
        ("g4?? {[%eval #-1] Blunder. d4 was best. Oh} ( 2.d4 exd4\n)", "g4 {Oh}"),
        ("g4 $4 {[%eval #-1] Blunder. d4 was best.} ( 2.d4 )", "g4 $4"),
        ("g4 $4 { [%eval #-1] Blunder. d4\nwas best. } ( 2. d4 exd4 3. Qxd4 )", "g4"),
        ("g4! {Oh [%eval #-1] Blunder. d4 was best.} ( 2.d4 {Yes} )", "g4! {Oh} ( 2.d4 {Yes} )"),
        ("g4? {[%eval 0] Mistake. d4 was best.} ( 2. d4 )", "g4? {Mistake. d4 was best.} (2. d4)"),
    ] {
        assert_eq!(
            annotate(&format!("{tags}1. f3 e5 2. {stored} Qh4# 0-1"), LENIENT),
            annotate(&format!("1. f3 e5 2. {own} Qh4# 0-1"), LENIENT)
        );
    }
}

#[test]
fn every_earlier_evaluation_gives_way() {
    let game = "1. f3 { [%eval 3.33] } { [%eval\n4.44] [%clk 0:05:00] } (1. d4) {[%eval 5,9]} *";
    assert!(
        annotate(game, LENIENT).ends_with("1. f3 {[%eval 0.00] [%clk 0:05:00]} ( 1. d4 ) *\n\n")
    );
}

#[test]
fn nothing_of_the_input_is_lost_in_any_code_page() {
    let kept = [
        "My \u{a0}\u{c8} games\n{heading}\n[White \"\u{c8}\u{e2}\u{95}\\\u{85}\"]\n[DateAccuracy \"day\"]",
        "\n% escape\n",
        "\u{a0}\u{c2}\u{85} { \u{81}\u{a0}",
        "\n; a } b\n",
        "TN",
        "+-",
        "\u{d0}\u{b0}\n  two lines",
        "0-1 {Lost on time}\n; too\n\n",
    ];
    let [head, escape, comment, line, remark, sign, inner, end] = kept;
    let game = format!(
        "{head}\n\n1. f3{escape}e5 {{{comment}}}{line}2. g4{sign} {remark} (2. d4 {{{inner}}}) Qh4# {end}"
    );
    let text = annotate(&game.replace('\n', "\r\n"), STRICT);
    for part in kept {
        assert!(text.contains(part), "no {part:?} in {text:?}");
    }
    assert_eq!(annotate(&text, STRICT), text);
}

#[test]
fn a_game_that_breaks_the_rules_is_copied() {
    let text = "[Event \"\u{e9}\"]\n\n1.e4 e5 2.Ke3 $2 {what} (2. Nf3) Nc6 * {end}\n\n";
    assert_eq!(undecoded(&unchanged(&read(text))), text);
}

#[test]
fn a_mate_that_is_lost_or_allowed_is_judged_by_the_other_score() {
    use Error::{Blunder, Inaccuracy, Mistake};
    let mate = Score::mate_in(Ply(3));
    for (other, error) in
        [(0, Blunder), (700, Blunder), (701, Mistake), (999, Mistake), (1000, Inaccuracy)]
    {
        assert_eq!(Error::of(mate, Score(other)), Some(error), "{other}");
        assert_eq!(Error::of(Score(-other), -mate), Some(error), "{other}");
    }
    assert_eq!(Error::of(mate, -mate), Some(Blunder));
    let later = Score::mate_in(Ply(9));
    for (before, after) in [(mate, later), (-later, -mate), (Score(50), mate), (-mate, Score(-50))]
    {
        assert_eq!(Error::of(before, after), None);
    }
}

/// The figures are those of Lichess's published method, worked out apart from this code.
#[test]
fn accuracy_is_that_of_lichess() {
    let later = (0..47).map(|ply| Score(ply * ply * 37 % 301 + ply * 30 - 300));
    let scores = Vec::from_iter([accuracy::START_SCORE].into_iter().chain(later));
    for (color, expected) in Color::ALL.into_iter().zip([84.244_355, 87.046_048]) {
        let accuracy = accuracy::of_side(&scores, Color::White, color).unwrap();
        assert!((accuracy - expected).abs() < 1e-4, "{accuracy}");
    }
    assert_eq!(accuracy::of_side(&scores[..2], Color::Black, Color::White), None);
}

#[test]
fn the_page_keeps_the_files_text_as_text() {
    let record = read(FOOLS_MATE);
    let mut page = ReviewPage::new("<b>.pgn", "judge");
    page.add(&record, &Ok(reviewed(&record, STRICT)));
    page.add(&record, &Err("<b> is no move".into()));
    let page = page.finish();
    assert!(page.contains("Blunder. Nc3 was best.") && page.contains("&lt;b&gt; is no move"));
    assert!(!page.contains("<b>"));
}

#[test]
fn the_page_has_the_authors_variations_marks_and_clocks() {
    let record = read(
        "1. f3 $2 {[%clk 0:09:58] oops [%csl Ge4]} (1. e4! e5 (1... c5 $14 {sharp}) 2. Ke3 Ke6) \
         e5 2. g4 Qh4# 0-1",
    );
    let mut page = ReviewPage::new("game.pgn", "judge");
    page.add(&record, &Ok(reviewed(&record, STRICT)));
    let page = page.finish();
    for part in [r#""signs": "?""#, "Clock 0:09:58. oops\"", r#"" +=", "note": "sharp""#, "Ke3 Ke6"]
    {
        assert!(page.contains(part), "{part}");
    }
}
