//! `annotate` from the command line.

use crate::support::Desk;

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
