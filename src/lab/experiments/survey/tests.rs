use darkswitch::personality::Settings;

use super::plan::{Row, RowRole, SurveyPlan};
use super::rows;
use crate::lab::experiments::variants::SweptKey;

fn rows_of(player: &str, charges_speed: bool) -> Vec<Row> {
    let base = Settings::shipped(player).unwrap();
    rows::build(&base, rows::each_change(&base), charges_speed).unwrap().0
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
    let mut variants = rows::each_change(&base);
    variants
        .extend(rows::along(&base, &SweptKey::parse("razoring.margin=500,975").unwrap()).unwrap());
    for variant in variants {
        let mut twin = base.clone();
        rows::options(&base, &variant)
            .iter()
            .for_each(|(key, value)| twin.set(key, value).unwrap());
        assert_eq!(twin.hash(), variant.settings.hash(), "{}", variant.label());
    }
}

#[test]
fn a_value_that_the_base_has_already_is_no_row() {
    let base = Settings::shipped("darkthought").unwrap();
    let axis = |text| SweptKey::parse(text).unwrap();
    assert_eq!(rows::along(&base, &axis("null_move.reduction=2,3")).unwrap().len(), 1);
    assert!(rows::along(&base, &axis("null_move.reduction=2")).unwrap_err().contains("never vary"));
}

#[test]
fn a_plan_reads_back_from_its_file() {
    let plan = SurveyPlan {
        player: "a \"b\"\n".into(),
        hash: "h".into(),
        source: "s".into(),
        nodes: vec![10, 20],
        seed: u64::MAX,
        book: "b".into(),
        book_hash: "o".into(),
        charges_speed: true,
        shard: "2/3".parse().ok(),
        rows: rows_of("flagship", true),
        interactions: vec![[1, 2]],
    };
    assert_eq!(SurveyPlan::from_fields(plan.identity().unwrap().fields()), Some(plan));
}
