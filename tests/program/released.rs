//! What releases 35ab715 and 756c524 searched. None of these figures may ever change.

use std::process::Command;

use darkswitch::chess::{Depth, Game};
use darkswitch::personality::{Fingerprint, Settings};
use darkswitch::search::{SearchLimits, Signals};
use darkswitch::uci;

use crate::support::{Ended, program};
use crate::twin::{settings, with_twin};

const SAVED_FLAGSHIP: &str = "tests/fixtures/flagship-0.1.0/copied.toml";
const SHOWN_FLAGSHIP: &str = "tests/fixtures/flagship-0.1.0/shown.toml";

/// The nodes of `bench`, and a fingerprint of its moves and scores: the nodes of minimax do not
/// depend on the evaluation.
fn bench(settings: Settings, depth: Option<i32>) -> (u64, String) {
    let depth = Depth(depth.unwrap_or(uci::bench_depth(&settings.values())));
    let limits = SearchLimits { depth: Some(depth), ..SearchLimits::default() };
    with_twin(settings, 16, |variant, search| {
        let (mut nodes, mut answers) = (0, Fingerprint::EMPTY);
        for position in uci::bench_positions(variant) {
            let outcome = search(&Game::new(position), &limits, &Signals::default(), &mut |_| ());
            let best = outcome.best.map(|mv| mv.uci(false).to_string()).unwrap_or_default();
            nodes += outcome.nodes;
            answers = answers.with(format!("{best} {}", outcome.score));
        }
        (nodes, answers.to_string())
    })
}

/// A row is a player, a depth if not that of its `bench`, its hash, and the nodes and answers.
macro_rules! pin {
    ($($test:ident: $player:expr, $(depth $depth:literal,)? $hash:literal, $nodes:literal, $answers:literal;)*) => {$(
        #[test]
        fn $test() {
            let settings = settings($player);
            assert_eq!(settings.hash().to_string(), $hash);
            let depth = None$(.or(Some($depth)))?;
            assert_eq!(bench(settings, depth), ($nodes, $answers.to_owned()));
        }
    )*};
}

pin! {
    bernstein: "bernstein", "b1349815c4f4ede0", 86_513, "f853df160793acdb";
    darkthought: "darkthought", "b49e6e2a9b2fa12d", 7_999_880, "6583fec85ff509b5";
    darkthought_1995: "darkthought-1995", "48c86fc1a5a2f019", 8_636_752, "48011b471ab3162d";
    darkthought_1999: "darkthought-1999", "e328b1c238470159", 7_472_566, "4186283d8453d3a7";
    deep_blue: "deep-blue", "6430a3eec7323fd4", 2_392_540, "f7e9a50f4bc48778";
    deep_thought: "deep-thought", "019942b7f04c0b89", 3_709_434, "94b8330ec65e52f6";
    donninger: "donninger", "22b1e1cbe470d2e2", 9_027_243, "0db7b18413c79847";
    los_alamos: "los-alamos", "f6cff11670f98159", 656_183, "efb4f29ed7a15fab";
    maniac: "maniac", depth 3, "4dbf4bd68d0fa336", 1_148_372, "1f077a9176d3e4cb";
    shannon_a: "shannon-a", depth 3, "1ee0d8e8702f163d", 1_148_372, "70911d02d2ad4283";
    shannon_b: "shannon-b", "c4711d782862cc77", 200_569, "f9cf1b62d09d90e6";
    starter: "starter", depth 4, "56ea35aa3f2714e1", 387_680, "3f0791332f9d2832";
    turochamp: "turochamp", "9acbd08bd0d20bd9", 11_242, "574328bb02f75340";
    saved_flagship: SAVED_FLAGSHIP, "ba4004e3499ea018", 1_217_470, "9ff03d74d35cf380";
}

#[test]
#[ignore = "searches 86 million nodes"]
fn minimax_at_full_size() {
    for (player, answers) in [("maniac", "0ac3910128351449"), ("shannon-a", "0ae0c971a7b3e2a7")] {
        assert_eq!(bench(settings(player), None), (42_788_046, answers.to_owned()));
    }
}

/// It is compiled, as the twins of these tests have no network.
#[test]
fn the_flagship_of_756c524() {
    let file = "tests/fixtures/756c524/flagship.toml";
    assert_eq!(settings(file).hash().to_string(), "9fefc21cd8a1b046");
    let engine = Ended::of(program().args(["build", file])).assert_success().stdout;
    let bench = Command::new(engine.trim_end()).arg("bench").output().unwrap().stdout;
    let bench = String::from_utf8(bench).unwrap();
    assert!(bench.contains("\n1078953 nodes "), "{bench}");
}

#[test]
fn a_saved_show_of_the_flagship_still_finds_its_weights() {
    assert_eq!(settings(SHOWN_FLAGSHIP).hash(), settings(SAVED_FLAGSHIP).hash());
}

/// The hash covers the network's bytes, so a better network must not take an older one's name.
#[test]
fn a_saved_show_of_the_flagship_still_finds_its_network() {
    for (weights, network, buckets, hash) in [
        ("flagship", 1, 1, "bfb3fc12c171d332"),
        ("flagship", 2, 1, "b811968486acca7e"),
        ("classical", 3, 1, "441930dee806f01b"),
        ("classical", 4, 8, "491671f4a99c44c3"),
        ("classical", 5, 8, "96e225b92344e15d"),
    ] {
        let saved = settings(&format!(
            "tests/fixtures/flagship-network-1.toml+eval.weights=shipped:weights/{weights}.txt\
             +network.file=shipped:networks/flagship-{network}.bin+network.output_buckets={buckets}"
        ));
        assert_eq!(saved.hash().to_string(), hash);
    }
}
