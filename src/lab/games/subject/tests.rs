use darkswitch::forge::Snapshot;
use darkswitch::personality::Settings;

use super::*;
use crate::lab::games::process::Advertised;

pub fn personality(settings: Settings) -> Subject {
    BasePlayer { settings, snapshot: Box::leak(Box::new(Snapshot::embedded())) }.into()
}

/// An executable that advertises these options, each written from its name on.
fn executable(declarations: &[&str], set: &[(&str, &str)]) -> Subject {
    let mut advertised = Advertised::default();
    declarations.iter().for_each(|text| advertised.add(&format!("name {text}")));
    set.iter().for_each(|(name, value)| _ = advertised.set(name, value).unwrap());
    let any = personality(Settings::default());
    let program = std::env::current_exe().unwrap();
    let player = Player::parse(program.to_str().unwrap(), any.personality().unwrap().snapshot);
    let knobs = Executable { player: player.unwrap(), hash: Fingerprint::EMPTY, advertised };
    let base = knobs.variant(ChangeKind::Sweep, Options::new()).unwrap();
    Subject { base, knobs: Arc::new(knobs), ..any }
}

fn names(variants: &[PlayerVariant]) -> Vec<&str> {
    variants.iter().map(|variant| variant.name.as_str()).collect()
}

#[test]
fn rows_come_from_the_advertised_options() {
    let subject = executable(
        &[
            "Null Move type check default True",
            "Curve type combo default Very Steep var Flat var Very Steep var Bent",
            "Extension (PV, root) type spin default 2 min 0 max 2",
            "Mobility type spin default 100 min 0 max 200",
            "Margin type spin default 150 min -1000000 max 1000000",
            "Unbounded type spin default 0",
            "Stuck type spin default 1 min 1 max 1",
        ],
        &[("mobility", "0")],
    );
    let expected = [
        "Null Move=false",
        "Curve=Flat",
        "Curve=Bent",
        "Extension (PV, root)=1",
        "Mobility=10",
        "Mobility=100",
        "Margin=75",
        "Margin=225",
        "Unbounded=-10",
        "Unbounded=10",
    ];
    assert_eq!(names(&subject.knobs.each_change(Steps::Wide)), expected);
}

#[test]
fn options_that_are_not_about_play_are_left_out() {
    let not_play = [
        "Hash",
        "Threads",
        "Ponder",
        "MultiPV",
        "OwnBook",
        "Book Depth",
        "Use Search Log",
        "Move Overhead",
        "MoveOverhead",
        "UCI_Elo",
        "SyzygyProbeDepth",
        "Syzygy50MoveRule",
        "Pawn Hash Size",
        "NalimovCache",
        "Minimum Split Depth",
        "Never Clear Hash",
    ];
    let play = [
        "Hash Move Bonus",
        "LmrLogDivisor",
        "Use NNUE",
        "Pawn",
        "Skill Level",
        "Slow Mover",
        "Eval Size",
        "Rook",
    ];
    let all = Vec::from_iter(
        not_play.iter().chain(&play).map(|name| format!("{name} type check default true")),
    );
    let subject = executable(&Vec::from_iter(all.iter().map(String::as_str)), &[]);
    assert_eq!(subject.knobs.left_out(), not_play);
    assert_eq!(subject.knobs.each_change(Steps::Wide).len(), play.len());
}

#[test]
fn names_and_values_may_hold_commas() {
    let subject = executable(
        &[
            "Safety, King type spin default 5 min 0 max 9",
            "Safety type check default true",
            "Style type combo default a var a var b, c var d",
            "Scale type string default 0.5",
        ],
        &[],
    );
    let read = |text| read_list(text, |name| subject.knobs.spelling(name));
    assert_eq!(read("safety, king,Safety, Style").unwrap(), ["Safety, King", "Safety", "Style"]);
    assert!(read("Safety,Queen").unwrap_err().contains("has no option \"Queen\""));
    assert_eq!(subject.swept("style=b, c,d").unwrap().values, ["b, c", "d"]);
    assert_eq!(subject.swept("Scale=0.25,0.75").unwrap().values, ["0.25", "0.75"]);
    assert!(subject.swept("Safety, King=3,10").unwrap_err().contains("from 0 to 9"));

    let list = "Safety, King, int, 4.0, 0, 9, 0.5, 0.002\r\nScale, float, 0.5, 0.1, 0.9, 0.04, 0.002 # note";
    let listed = Tunable { subject: &subject, has_clock: false }.listed(list).unwrap();
    let lines = Vec::from_iter(listed.iter().map(Parameter::to_string));
    assert_eq!(
        lines,
        ["Safety, King, int, 4, 0, 9, 0.5, 0.002", "Scale, float, 0.5, 0.1, 0.9, 0.04, 0.002"]
    );
    assert_eq!(listed[1].option(0.123_456_789).1, "0.123457");
}

#[test]
fn a_twin_cannot_take_other_weights() {
    let weights = ("eval.weights".into(), "shipped:weights/classical.txt".into());
    let variant = personality(Settings::default()).knobs.variant(ChangeKind::Sweep, vec![weights]);
    assert_eq!(variant.unwrap().options, None);
}
