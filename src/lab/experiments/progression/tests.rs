use darkswitch::personality::Settings;

use super::*;
use crate::lab::games::speedtest::Ratio;
use crate::lab::games::stats::Counts;
use crate::lab::output::Form;
use crate::lab::store::tests::Scratch;

pub(super) fn settings(text: &str) -> Settings {
    Settings::from_text(text).unwrap()
}

pub(super) fn towards(text: &str) -> Destination {
    Destination { settings: settings(text), only: None, has_clock: false, counts_speed: false }
}

fn names(candidates: &[Candidate]) -> Vec<&str> {
    candidates.iter().map(|candidate| &candidate.name[..]).collect()
}

#[test]
fn a_candidate_brings_what_it_cannot_act_without() {
    let starter = Settings::shipped("starter").unwrap();
    let flagship = towards("extends = 'flagship'");
    let singles = flagship.singles(&starter);
    let all = names(&singles);
    for name in [
        "search.algorithm=pvs",
        "eval.weights",
        "network",
        "quiescence + quiescence_see",
        "tt + singular_extension + double_extension + triple_extension",
        "history + late_move_pruning + history_lmp",
        "history + eval_futility + history_depth",
        "reverse_futility + improving",
    ] {
        assert!(all.contains(&name), "{name} is not in {all:?}");
    }
    for word in ["random_choice", "syzygy", "levels", "soft_time", "pawn_hash", "storage"] {
        assert!(!all.concat().contains(word), "{word}");
    }
    assert_eq!(singles.len(), flagship.changes(&starter).0.len());
    let killers = &singles[all.iter().position(|&name| name == "killers").unwrap()];
    assert_eq!(
        killers.settings.hash(),
        starter.with_overrides(&[("killers.slots", "1")]).unwrap().hash()
    );

    let on_a_clock = Destination { has_clock: true, counts_speed: true, ..flagship.clone() };
    let timed = on_a_clock.singles(&starter);
    assert!(names(&timed).contains(&"soft_time + node_share"));
    assert!(names(&timed).contains(&"pawn_structure + pawn_hash"));
    let [search, eval] = [Only::Search, Only::Eval]
        .map(|only| Destination { only: Some(only), ..flagship.clone() }.singles(&starter));
    assert!(names(&eval).contains(&"network") && names(&search).contains(&"null_move"));
    assert_eq!(search.len() + eval.len(), singles.len());
}

#[test]
fn steps_lead_from_any_personality_to_any_other() {
    let alone = "extends = 'flagship'\neval.kind = 'network'";
    let shipped = ["turochamp", "bernstein", "deep-blue", "darkthought", "attacker", "starter"];
    let mut all = Vec::from(shipped.map(|name| format!("extends = '{name}'")));
    all.push(alone.into());
    for (from, to) in all.iter().zip(all.iter().cycle().skip(1)) {
        let (mut here, destination) = (settings(from), towards(to));
        while let Some(family) = destination.families(&here, &destination.singles(&here)).pop() {
            assert_ne!(family.settings.hash(), here.hash());
            here = family.settings;
        }
        let (seen, unseen) = destination.changes(&here);
        assert!(seen.is_empty(), "{from} to {to} leaves {seen:?}");
        assert_eq!(destination.apply(&here, &unseen).unwrap().hash(), destination.settings.hash());
    }
}

#[test]
fn a_heuristic_that_was_written_but_idle_does_not_come_on_unasked() {
    let steps = towards("[history]").singles(&settings("[history_gravity]"));
    assert_eq!(steps[0].settings.hash(), settings("[history]").hash());
}

#[test]
fn an_order_names_heuristics_keys_and_families() {
    let destination = towards(
        "[tt]\n[history]\npenalty = true\n[history_gravity]\n[mobility]\n[threats]\n[soft_time]",
    );
    let read = |text: &str| read_order(text, &settings("[killers]"), &destination);
    let text = "# mine\r\ntt, futility\r\n\r\n history_gravity # too\r\nkillers off\r\n\
                null_move.reduction = 3\r\nterms of the evaluation\r\ntt.probes=1";
    let steps = read(text).unwrap();
    let all = [
        "tt + futility",
        "history + history_gravity",
        "killers off",
        "null_move",
        "Terms of the evaluation",
        "tt.probes=1",
    ];
    assert_eq!(names(&steps), all);
    assert_eq!(names(&read("quiescence").unwrap()), ["quiescence"]);
    let last = "futility.margin = 300\nhistory.penalty = true\nnull_move.reduction = 3\ntt.probes = 1\n\
                [history_gravity]\n[mobility]\n[threats]";
    assert_eq!(steps[5].settings.hash(), settings(last).hash());
    for (text, complaint) in [
        ("tt\nnul_move", "line 2: `nul_move` is no heuristic or key; did you mean `null_move`?"),
        ("history_gravity\nhistory", "line 2: `history` changes nothing by now"),
        ("soft_time", "line 1: games at this limit cannot show what `soft_time` does"),
        ("tt.probes=99", "from 1 to 16"),
        ("search.rules=los-alamos", "other rules"),
        ("# nothing", "it names no step"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_small_budget_goes_by_families_or_says_where_it_ran_out() {
    assert!(Budget::new(227, 5, 12).unwrap_err().ends_with("takes at least 228"));
    let (by_families, players, _) = simulation::road(2000, 1);
    assert!(by_families.notes[0].contains("the rest go by families"), "{:?}", by_families.notes);
    assert!(players.last().unwrap().values().rook_files.enabled);
    let (short, ..) = simulation::road(400, 1);
    assert!(short.notes.last().unwrap().starts_with("The games ran out after step 1;"));
}

#[test]
fn a_road_reads_back_and_a_sweep_ends_its_totals() {
    let (mut road, ..) = simulation::road(6000, 2);
    let scratch = Scratch::new("road");
    road.from = "<b>\"mine\"".into();
    road.steps[0].speed = Some(Ratio { log: -1e-7, error: 0.02 });
    road.steps[0].encounter.depths = Some([3.0, 4.5]);
    road.steps[2].encounter.pairs = Counts([0, 0, 0, 0, 50]);
    road.folder.clone_from(&scratch.0);
    crate::lab::store::save(&scratch.0.join(ROAD_FILE), road.to_toml().as_bytes()).unwrap();
    assert_eq!(Road::read(&road.folder).unwrap(), road);
    assert_eq!(road.totals().len(), 2);
    assert!(road.document().render(Form::Text).contains("won all"));
    let page = road.document().render(Form::Html);
    assert!(page.contains("<a href=\"#quiescence\">") && page.contains("<dt id=\"quiescence\">"));
    assert!(!page.contains("<b>\"mine"));
}

#[test]
fn spans_pull_the_total_below_the_sum() {
    let (mut road, ..) = simulation::road(6000, 3);
    road.steps.truncate(2);
    road.steps.iter_mut().for_each(|step| step.encounter.pairs = Counts([0, 0, 100, 200, 100]));
    road.spans = vec![Encounter { span: [0, 2], ..road.steps[0].encounter.clone() }];
    let sum = road.sums()[1];
    assert!((sum - 381.7).abs() < 0.1 && (250.0..300.0).contains(&road.total().unwrap().elo));
}
