use crate::chess::tests::position;
use crate::chess::{Score, Standard};
use crate::eval::{Classical, Evaluator, Nothing, WithNetwork};
use crate::forge::{Scratch, Source};
use crate::personality::network::Shape;
use crate::personality::{EvalKind, Live, Settings, ShippedFiles, TABLE};

/// Files as 756c524 wrote them, but for the absolute path of mine.toml, and their static scores.
const STORED: [(&str, [i32; 3]); 6] = [
    (
        r#"# Made by: darkswitch train flagship data --epochs 1 --out trained
extends = "flagship"

[network]
enabled = true
file = "network.bin"
hidden = 128
mirrored = true
output_buckets = 1
scale = 200
"#,
        [-45, 160, 14],
    ),
    (
        r#"# Made by: darkswitch train attacker data --epochs 1 --alone --no-mirror --out alone
extends = "attacker"

[eval]
kind = "network"

[network]
enabled = true
file = "network.bin"
hidden = 128
mirrored = false
output_buckets = 1
scale = 400
"#,
        [-52, 153, 20],
    ),
    (
        r#"# Made by: darkswitch tune weights positional --games 64 --nodes 100 --epochs 1 --out weights
extends = "positional"

[eval]
weights = "weights.txt"

[network]
scale = 194
"#,
        [-135, 79, 18],
    ),
    (
        r#"# Made by: darkswitch tune wdl classical --data data --out wdl
extends = "classical"

[win_rate]
enabled = true
even_bare = 267
even_full = 42
spread_bare = 166
spread_full = 281
"#,
        [-67, 36, 26],
    ),
    (
        r#"# Made by: darkswitch tune spsa attacker --key reverse_futility.margin_per_depth --games 16 --nodes 200 --out spsa
extends = "attacker"

[reverse_futility]
margin_per_depth = 60
"#,
        [132, 234, 24],
    ),
    (
        r#"# Made by: darkswitch survey mine.toml --changes on --only quiescence --games 600 --nodes 300 --ignore-speed --improve --out survey
extends = "mine.toml"

[quiescence]
enabled = true
"#,
        [-31, 150, 24],
    ),
];

const POSITIONS: [&str; 3] = [
    "r1b2rk1/ppq2ppp/2n1p3/3p2NQ/8/P1PB4/2P2P1P/2K3RR w - - 0 16",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq - 0 1",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 40",
];

/// What a later flagship might write over today's.
const LATER_FLAGSHIPS: [&str; 4] = [
    "eval.weights = 'weights/flagship.txt'\neval.kind = 'classical'",
    "network = { file = 'networks/flagship-2.bin', hidden = 128, output_buckets = 1, mirrored = true, scale = 300 }",
    "eval.kind = 'network'\nwin_rate.even_full = 99\nnetwork.scale = 777",
    "eval.kind = 'classical'\nmobility.enabled = false\nmiddlegame_style.material_percent = 50",
];

fn static_scores(settings: &Settings) -> [i32; 3] {
    fn scores<E: Evaluator>(p: &Live) -> [i32; 3] {
        POSITIONS.map(|fen| {
            let position = position(fen);
            let mut evaluator = E::new(p);
            evaluator.set_root(p, &position);
            evaluator.evaluate::<Standard>(p, &position, -Score::INFINITE, Score::INFINITE).score.0
        })
    }
    let live = Live::new(settings.clone());
    let values = settings.values();
    let Shape { hidden, mirrored, output_buckets, .. } = Shape::of(settings);
    match (values.eval.kind, values.network.enabled, hidden, mirrored, output_buckets) {
        (EvalKind::Classical, false, ..) => scores::<Classical>(&live),
        (EvalKind::Classical, true, 128, true, 1) => {
            scores::<WithNetwork<Classical, 128, true, 1>>(&live)
        }
        (EvalKind::Classical, true, 128, true, 8) => {
            scores::<WithNetwork<Classical, 128, true, 8>>(&live)
        }
        (EvalKind::Network, true, 128, false, 1) => {
            scores::<WithNetwork<Nothing, 128, false, 1>>(&live)
        }
        other => panic!("no evaluator for {other:?}"),
    }
}

/// The shipped files of a release whose flagship has these `changes` and another search, and whose
/// styles have changed too.
fn later_release(changes: &str) -> ShippedFiles {
    let flagship = format!("extends = 'today'\ntt.probes = 7\n{changes}");
    let style = b"extends = 'flagship'\nstyle.attack_percent = 333\neval.piece_squares = false";
    let mut files = vec![("flagship.toml", flagship.leak().as_bytes())];
    for &(path, bytes) in ShippedFiles::embedded().0 {
        files.push(match path {
            "flagship.toml" => ("today.toml", bytes),
            "attacker.toml" | "positional.toml" | "classical.toml" => (path, &style[..]),
            _ => (path, bytes),
        });
    }
    ShippedFiles(files.leak())
}

/// A run's folder, in which shipped attachments stand for the results.
fn run_folder(test: &str) -> Scratch {
    let scratch = Scratch::new(test);
    let shipped = |path| ShippedFiles::embedded().get(path).unwrap();
    scratch.write("network.bin", shipped("networks/flagship-3.bin"));
    scratch.write("weights.txt", shipped("weights/flagship.txt"));
    scratch.write("mine.toml", "extends = 'flagship'\nquiescence.enabled = false");
    scratch
}

#[track_caller]
fn assert_keeps_its_scores(scratch: &Scratch, text: &str, scores: [i32; 3]) {
    let file = scratch.write("stored.toml", text);
    let today = Settings::load(&file).unwrap();
    assert_eq!(static_scores(&today), scores, "{text}");
    for changes in LATER_FLAGSHIPS {
        let later = later_release(changes).load_path(&file).unwrap();
        assert_eq!(static_scores(&later), scores, "{changes}\n{text}");
        assert_eq!(later.values().win_rate, today.values().win_rate);
        assert_eq!(later.values().tt.probes, 7, "the search follows the flagship");
        assert!(later.notes().iter().any(|note| note.contains("before version 0.3.0")));
    }
}

#[test]
fn files_that_the_release_wrote_keep_their_static_scores() {
    let scratch = run_folder("pinned-stored");
    for (text, scores) in STORED {
        assert_keeps_its_scores(&scratch, text, scores);
        assert_keeps_its_scores(
            &scratch,
            &format!("\u{feff}{}", text.replace('\n', "\r\n")),
            scores,
        );
        scratch.write("parent.toml", text);
        assert_keeps_its_scores(&scratch, "extends = 'parent.toml'\n[killers]", scores);
    }
}

#[test]
fn a_file_with_an_evaluation_of_its_own_needs_no_comment() {
    let scratch = run_folder("pinned-by-hand");
    for (text, scores) in &STORED[..3] {
        assert_keeps_its_scores(&scratch, text.split_once('\n').unwrap().1, *scores);
    }
    let (_, classical) = STORED[3];
    assert_keeps_its_scores(&scratch, "extends = 'mine.toml'\nnetwork.enabled = false", classical);
}

#[test]
fn the_flagship_may_be_named_by_its_path_in_a_checkout() {
    let scratch = run_folder("pinned-checkout");
    let (text, scores) = STORED[0];
    let file =
        scratch.write("stored.toml", text.replace("\"flagship\"", "'personalities/flagship.toml'"));
    let release = later_release(LATER_FLAGSHIPS[0]);
    for (path, bytes) in release.0 {
        scratch.write(&format!("personalities/{path}"), bytes);
    }
    assert_eq!(static_scores(&release.load_path(&file).unwrap()), scores);
    scratch.write("personalities/flagship.toml", "# A user's own.");
    assert_eq!(release.load_path(&file).unwrap().weights(), None);
}

#[test]
fn other_files_and_overrides_follow_the_flagship() {
    let scratch = run_folder("pinned-not");
    let file = scratch.write("plain.toml", "# Made by: me\nextends = 'flagship'");
    for changes in LATER_FLAGSHIPS {
        let release = later_release(changes);
        let flagship = release.load("flagship").unwrap();
        let overridden = flagship.with_overrides(&[("network.enabled", "true")]).unwrap();
        for follower in [release.load_path(&file).unwrap(), overridden] {
            assert_eq!((follower.hash(), follower.notes()), (flagship.hash(), flagship.notes()));
        }
        let attacker = release.load("attacker").unwrap();
        assert_eq!(attacker.values().network, flagship.values().network);
        assert_eq!(attacker.weights(), flagship.weights());
    }
}

#[test]
fn every_table_that_an_evaluator_reads_counts_as_evaluation() {
    let evaluators = Source::embedded().within(&["src/eval/"]);
    let code: String = evaluators.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect();
    let read: Vec<_> =
        TABLE.iter().filter(|group| code.contains(&format!("p.{}()", group.name))).collect();
    assert!(read.iter().any(|group| group.name == "mobility"));
    for group in read {
        assert!(group.is_evaluation(), "{}", group.name);
    }
}
