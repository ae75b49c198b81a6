//! `annotate` from the command line.

use crate::support::Desk;

const GAME: &str = "1. d4 Na6 2. d5 d6 3. Nh3 Bg4 4. g3 e6 5. f3 Bxh3 6. Bxh3 Nb4 7. dxe6 Qf6 \
                    8. c3 Nc6 9. exf7+ Qxf7 10. O-O Qc4 *";

#[test]
fn any_code_page_passes_through_to_a_file_and_to_standard_output() {
    let desk = Desk::new();
    let kept: [&[u8]; 3] = [
        b"[White \"\xc8\xe2\xe0\xed \xc2\x85\"]\n",
        b"\xa0\xf5\xee\xe4}",
        b"* {\xea}\n\n\xea\xee\xed\n",
    ];
    desk.write("in.pgn", [kept[0], b"\n1. e4 {", kept[1], b" e5 ", kept[2]].concat());
    desk.succeeds("annotate in.pgn --nodes 100 --out out.pgn");
    let printed = desk.command("annotate in.pgn --nodes 100").output().unwrap().stdout;
    assert_eq!(printed, desk.bytes("out.pgn"));
    for part in kept {
        assert!(printed.windows(part.len()).any(|window| window == part), "{part:?}");
    }
}

#[test]
fn a_better_line_goes_beyond_its_first_move() {
    let desk = Desk::new();
    desk.write("in.pgn", GAME);
    let annotate = |nodes| desk.succeeds(&format!("annotate in.pgn --nodes {nodes}")).stdout;
    let reviews = [300, 1000, 3000].map(annotate).concat();
    let lines = Vec::from_iter(reviews.split('(').skip(1).filter_map(|rest| rest.split_once(')')));
    assert!(lines.len() >= 3, "{reviews}");
    for (line, _) in lines {
        assert!(line.split_whitespace().count() > 1, "{line}");
    }
}

#[test]
fn the_review_of_a_game_is_the_same_for_any_number_of_jobs() {
    let desk = Desk::new();
    desk.write("in.pgn", format!("{GAME}\n\n1. e4 e5 2. Qh5 Ke7 3. Qxe5# 1-0"));
    let annotate =
        |jobs| desk.succeeds(&format!("annotate in.pgn --nodes 300 --jobs {jobs}")).stdout;
    let alone = annotate(1);
    assert_eq!(alone.matches("[%eval").count(), 20 + 4, "{alone}");
    assert_eq!(alone, annotate(3));
}
