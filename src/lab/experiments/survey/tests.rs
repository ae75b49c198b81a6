use darkswitch::personality::Settings;

use super::plan::{Row, RowRole, SurveyPlan};
use super::{Limit, rows};
use crate::lab::games::subject::Steps;
use crate::lab::games::subject::tests::personality;

fn rows_of(player: &str, charges_speed: bool) -> Vec<Row> {
    rows_at(player, Limit::Nodes(1000), charges_speed)
}

fn rows_at(player: &str, limit: Limit, charges_speed: bool) -> Vec<Row> {
    let subject = personality(Settings::shipped(player).unwrap());
    rows::build(&subject, subject.knobs.each_change(Steps::Wide), limit, charges_speed).unwrap().0
}

fn index(rows: &[Row], name: &str) -> u16 {
    rows.iter().position(|row| row.name == name).unwrap_or_else(|| panic!("no row {name}")) as u16
}

#[test]
fn each_change_gets_the_role_that_can_measure_it() {
    let rows = rows_of("darkthought", true);
    for (name, role) in [
        ("null_move off", RowRole::Played),
        ("late_move_reductions on", RowRole::Played),
        ("search.algorithm=alpha-beta", RowRole::Played),
        ("futility.margin=180", RowRole::Played),
        ("storage.board=stacked", RowRole::Speed),
        ("history.variant=from-to", RowRole::Played),
        ("history off", RowRole::Played),
        ("eval.kind=material", RowRole::Structural),
        ("time_extension off", RowRole::Clock),
        ("history_pruning on", RowRole::Powerless),
        ("placebo 1", RowRole::Placebo),
        ("twice the nodes", RowRole::NodeDoubling),
    ] {
        assert_eq!(rows[usize::from(index(&rows, name))].role, role, "{name}");
    }
}

#[test]
fn a_player_never_has_a_change_that_another_makes_idle() {
    let rows = rows_of("darkthought", false);
    let clash =
        |one, other| rows[usize::from(index(&rows, one))].conflicts.contains(&index(&rows, other));
    assert!(clash("null_move off", "deep_search off") && clash("deep_search off", "null_move off"));
    assert!(
        clash("null_move off", "mate_threat on") && clash("futility off", "futility.margin=180")
    );
    assert!(clash("null_move.reduction=1", "null_move.reduction=3"));
    assert!(!clash("null_move off", "killers off") && !clash("razoring on", "mate_threat on"));
    assert_eq!(rows[usize::from(index(&rows, "null_move off"))].dependents, ["deep_search"]);
}

#[test]
fn the_twins_options_make_exactly_the_variant() {
    let base = Settings::shipped("flagship").unwrap();
    let subject = personality(base.clone());
    let mut variants = subject.knobs.each_change(Steps::Wide);
    variants.push(
        rows::group(&subject, "g=null_move,null_verification,razoring.margin=9", &variants)
            .unwrap(),
    );
    variants
        .extend(rows::along(&subject, &subject.swept("razoring.margin=500,975").unwrap()).unwrap());
    let is_structural = |name: &str| {
        ["storage.", "eval.kind", "network ", "book "].iter().any(|start| name.starts_with(start))
    };
    for variant in variants.iter().filter(|variant| !is_structural(&variant.name)) {
        let mut twin = base.clone();
        let options = variant.options.as_ref().expect(&variant.name);
        options.iter().for_each(|(key, value)| twin.set(key, value).unwrap());
        assert_eq!(twin.hash(), variant.hash, "{}", variant.name);
    }
}

#[test]
fn a_value_that_the_base_has_already_is_no_row() {
    let base = personality(Settings::shipped("darkthought").unwrap());
    let axis = |text| base.swept(text).unwrap();
    assert_eq!(rows::along(&base, &axis("null_move.reduction=2,3")).unwrap().len(), 1);
    assert!(rows::along(&base, &axis("null_move.reduction=2")).unwrap_err().contains("never vary"));
}

#[test]
fn a_plan_reads_back_from_its_file() {
    let plan = SurveyPlan {
        player: "a \"b\"\n".into(),
        hash: "h".into(),
        source: Some("s".into()),
        engine_name: None,
        launch: vec!["hash=1".into()],
        left_out: vec!["Hash".into()],
        limits: Limit::parse_list("nodes", "10,20").unwrap(),
        seed: u64::MAX,
        book: "b".into(),
        book_hash: "o".into(),
        charges_speed: true,
        shard: "2/3".parse().ok(),
        rows: rows_of("flagship", true),
        interactions: vec![[1, 2]],
    };
    let mut other =
        SurveyPlan { limits: Limit::parse_list("tc", "40/60,1+0.1").unwrap(), ..plan.clone() };
    other.rows[0].members = vec![("a, b".into(), "c=d".into())];
    for plan in [plan, other] {
        assert_eq!(SurveyPlan::from_fields(plan.identity().unwrap().fields()), Some(plan));
    }
}

#[test]
fn on_a_clock_time_management_and_speed_are_played() {
    let roles = |flag, value| {
        let rows = rows_at("darkthought", Limit::parse_list(flag, value).unwrap()[0], false);
        let names = ["time_extension off", "pawn_hash off", "storage.board=stacked"];
        names.map(|name| rows[usize::from(index(&rows, name))].role)
    };
    use RowRole::*;
    assert_eq!(roles("tc", "1+0.01"), [Played, Played, Structural]);
    assert_eq!(roles("movetime", "10"), [Clock, Played, Structural]);
    assert_eq!(roles("depth", "4"), [Clock, IgnoredSpeed, IgnoredSpeed]);
}

#[test]
fn a_group_is_one_row_that_excludes_its_members() {
    let subject = personality(Settings::shipped("darkthought").unwrap());
    let mut all = subject.knobs.each_change(Steps::Wide);
    let text = "ext = check_extension, recapture_extension off,null_move.reduction=3";
    let group = rows::group(&subject, text, &all).unwrap();
    let spelt = "darkthought+check_extension.enabled=false+recapture_extension.enabled=false+null_move.reduction=3";
    assert_eq!(
        group
            .overrides
            .iter()
            .fold("darkthought".to_owned(), |text, (key, value)| format!("{text}+{key}={value}")),
        spelt
    );
    for (text, cause) in [
        ("ext", "NAME=CHANGE"),
        ("=killers", "name"),
        ("g=killrs", "killers"),
        ("g=futility.margin", "give its value"),
        ("g=killers,killers off", "twice"),
        ("g=null_move.reduction=2", "changes nothing"),
    ] {
        let error = rows::group(&subject, text, &all).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
    all.push(group.clone());
    let (rows, _) = rows::build(&subject, all, Limit::Nodes(1000), false).unwrap();
    let row = &rows[usize::from(index(&rows, "ext"))];
    let excludes = |name| row.conflicts.contains(&index(&rows, name));
    assert_eq!(
        ["check_extension off", "null_move off", "killers off"].map(excludes),
        [true, true, false]
    );
    assert_eq!(rows::restore(&subject, row).unwrap().unwrap().hash, group.hash);
}
