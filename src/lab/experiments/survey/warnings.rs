//! The reasons to doubt a survey's figures.

use std::path::Path;

use super::model::Effect;
use super::plan::{RowRole, SurveyPlan};
use super::probes::{Conduct, Probes};
use super::report::LimitResult;
use super::results::Withdrawal;
use super::speeds::{SPEEDS_FILE, Speeds};
use crate::lab::experiments::report::Warning;
use crate::lab::games::stats::MIN_OBSERVATIONS;
use crate::lab::output::text::count;

/// A placebo this many deviations from zero is not chance.
const PLACEBO_ALARM: f64 = 3.3;
/// An engine that searches this many times its limit on nodes does not keep to it.
const OVERSHOOT: f64 = 1.5;

/// Each seed and each number of shards is a split of its own, which no other's shards complete.
pub fn missing_shards(parts: &[(&Path, SurveyPlan)]) -> Vec<Warning> {
    let mut shards =
        Vec::from_iter(parts.iter().filter_map(|(_, plan)| Some((plan.seed, plan.shard?))));
    shards.sort_by_key(|(seed, shard)| (*seed, shard.count));
    let splits = shards.chunk_by(|one, other| one.0 == other.0 && one.1.count == other.1.count);
    let splits = splits.map(|split| Vec::from_iter(split.iter().map(|&(_, shard)| shard)));
    splits.filter_map(|split| Warning::of_shards(&split)).collect()
}

pub fn of_folders(kind: &'static str, folders: &[&Path], complaint: &str) -> Option<Warning> {
    let names =
        Vec::from_iter(folders.iter().map(|folder| folder.display().to_string())).join(", ");
    (!folders.is_empty()).then(|| Warning { kind, sentence: format!("In {names}, {complaint}") })
}

pub fn few_games(limits: &[LimitResult]) -> Option<Warning> {
    let size =
        |limit: &LimitResult| format!("{} at {}", count(limit.games / 2, "pair"), limit.limit);
    let sizes = Vec::from_iter(limits.iter().filter(|limit| limit.is_small()).map(size));
    let sentence = format!(
        "The sample has only {}. Below {MIN_OBSERVATIONS}, errors mean little, and no row is marked.",
        sizes.join(" and ")
    );
    (!sizes.is_empty()).then_some(Warning { kind: "few games", sentence })
}

pub fn failed_placebo(plan: &SurveyPlan, limit: &LimitResult) -> Option<Warning> {
    let stands_out = |effect: Effect| effect.z().abs() > PLACEBO_ALARM;
    let mut placebos = plan.rows_of(&[RowRole::Placebo]);
    let name =
        &plan.rows[placebos.find(|&row| limit.figures[row].effect.is_ok_and(stands_out))?].name;
    let sentence = format!("{name} changes nothing, yet stands out: do not trust the errors.");
    Some(Warning { kind: "placebo", sentence })
}

pub fn missing_speeds(plan: &SurveyPlan, speeds: &Speeds, main: &LimitResult) -> Option<Warning> {
    let is_missing = |&row: &usize| {
        plan.log_speed(&plan.rows[row], speeds).is_none()
            && main.withdrawals.get(row).is_none_or(Option::is_none)
    };
    let missing = (0..plan.rows.len()).filter(is_missing).count();
    let sentence = format!(
        "{SPEEDS_FILE} lacks the speed of {missing} of the rows, so their errors may be too small."
    );
    (missing > 0).then_some(Warning { kind: "missing speeds", sentence })
}

/// Names each row that has failed or forfeited.
pub fn faulty_rows(plan: &SurveyPlan, limits: &[LimitResult]) -> Vec<Warning> {
    let fault = |row: usize| {
        let mut withdrawals = limits.iter().filter_map(|limit| limit.withdrawals[row].as_ref());
        let fault = withdrawals.rfind(|why| !matches!(why, Withdrawal::Idle(_)))?;
        let sentence = format!("{}. The row was withdrawn.", fault.evidence(&plan.rows[row].name));
        Some(Warning { kind: "faulty rows", sentence })
    };
    (0..plan.played().len()).filter_map(fault).collect()
}

pub fn overshoot(limit: &LimitResult) -> Option<Warning> {
    let (asked, searched) = limit.limit.nodes().zip(limit.nodes_searched)?;
    let sentence = format!(
        "Asked for {asked} nodes, the engine searched about {searched:.0}. So a row's speed may not be \
         charged, and the figures hold for the longer search."
    );
    (searched > OVERSHOOT * asked as f64).then_some(Warning { kind: "overshoot", sentence })
}

pub fn varying_engine(plan: &SurveyPlan, probes: &Probes) -> Option<Warning> {
    let varies = plan.limits.iter().any(|&limit| probes.conduct(limit) == Some(Conduct::Varies));
    let sentence = "The engine does not repeat its searches, perhaps because of threads or chance. So \
                    an option that it ignores cannot be found, and the games would differ another time.";
    varies.then(|| Warning { kind: "varying engine", sentence: sentence.into() })
}
