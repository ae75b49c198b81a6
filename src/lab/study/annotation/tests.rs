use super::*;
use crate::lab::games::pgn::{PgnGame, Reader};
use darkswitch::chess::notation::parse_move;

const FOOLS_MATE: &str = r#"[Event "<script>"]
[White "A \"B\" C"]
[Result "0-1"]

{Before} 1. f3 $6 {[%eval 9.9] [%clk 0:01:00] Odd} (1. e4 {King's pawn} e5 (1... c5 $1)) e5!
2. g4 Qh4# 0-1"#;

fn read(text: &str) -> PgnGame {
    Reader::new("test", std::io::Cursor::new(text.to_owned())).unwrap().next().unwrap().unwrap()
}

fn reviewed(record: &PgnGame) -> Review {
    let game = record.game().unwrap();
    let opinions = [(30, "e4"), (-60, "e5"), (-70, "Nc3"), (-31_999, "Qh4"), (-32_000, "")];
    let opinions = opinions.iter().zip(game.positions()).map(|(&(score, best), position)| {
        Opinion { score: Score(score), line: parse_move(position, best).into_iter().collect() }
    });
    Review { opinions: opinions.collect(), game }
}

#[test]
fn a_review_is_added_to_all_that_the_game_had_and_only_once() {
    let record = read(FOOLS_MATE);
    let text = annotated(&record, &reviewed(&record), "judge");
    assert_eq!(
        text.split_whitespace().collect::<Vec<_>>().join(" "),
        "[Event \"<script>\"] [White \"A \\\"B\\\" C\"] [Result \"0-1\"] [Annotator \"judge\"] \
         [WhiteAccuracy \"30.7\"] [BlackAccuracy \"100.0\"] {Before} 1. f3 $6 \
         {[%eval -0.60] Inaccuracy. e4 was best. [%clk 0:01:00] Odd} \
         ( 1. e4 {King's pawn} e5 ( 1... c5 $1 ) ) ( 1.e4 ) 1... e5! {[%eval -0.70]} \
         2. g4?? {[%eval #-1] Blunder. Nc3 was best.} ( 2.Nc3 ) 2... Qh4# 0-1"
    );
    let again = read(&text);
    assert_eq!(annotated(&again, &reviewed(&again), "judge"), text);
}

#[test]
fn a_game_that_breaks_the_rules_keeps_its_moves() {
    let text = "[Event \"x\"]\n\n1. e4 e5 2. Ke3 $2 {what} ( 2. Nf3 ) 2... Nc6 *\n\n";
    assert_eq!(unchanged(&read(text)), text);
}

#[test]
fn the_page_keeps_the_files_text_as_text() {
    let (record, mut page) = (read(FOOLS_MATE), ReviewPage::new("<b>.pgn", "judge"));
    page.add(&record, &reviewed(&record));
    let page = page.finish();
    assert_eq!((page.matches("<script>").count(), page.matches("<button").count()), (1, 5));
    assert!(page.contains("Blunder. Better is 2.Nc3.") && !page.contains("<b>.pgn"));
}
