//! Findings as one JSON document.

use darkswitch::personality::Settings;

use super::findings::{Findings, Games, Played, Row};
use super::ratio::Ratio;
use super::workload::Pass;
use crate::lab::output::Json;

pub fn document(findings: &Findings) -> Json {
    let Findings { base, base_pass, base_bytes, workload, .. } = findings;
    let searches = Json::object()
        .with("source", workload.name.as_str())
        .with("positions", workload.positions.len())
        .with("depth", workload.depth)
        .with("rounds", findings.rounds)
        .with("cap", findings.cap);
    let base = engine(findings, base, *base_bytes, base_pass)
        .with("seconds", base_pass.total_seconds())
        .with("nps", base_pass.speed().round() as u64);
    Json::document(1)
        .with("base", base)
        .with("searches", searches)
        .with("games", findings.games.as_deref())
        .with("shard", findings.shard.map(|shard| shard.to_string()))
        .with("variants", Json::array(findings.rows.iter().map(|row| variant(findings, row))))
}

fn engine(findings: &Findings, settings: &Settings, bytes: u64, pass: &Pass) -> Json {
    Json::object()
        .with("name", settings.name())
        .with("hash", settings.hash().to_string())
        .with("bytes", bytes)
        .with("nodes", pass.total_nodes())
        .with("solved", findings.solved(pass))
}

fn variant(findings: &Findings, row: &Row) -> Json {
    let Row { variant, bytes, pass, .. } = row;
    let overrides = variant.overrides.iter();
    let overrides =
        overrides.fold(Json::object(), |all, (key, value)| all.with(key.name, value.as_str()));
    // Scaled from the base's, so that the load of the moment cancels.
    let seconds = row.ratios.map(|it| it.time.log.exp() * findings.base_pass.total_seconds());
    let nps = row.ratios.map(|it| (it.speed.log.exp() * findings.base_pass.speed()).round() as u64);
    engine(findings, &variant.settings, *bytes, pass)
        .with("seconds", seconds)
        .with("nps", nps)
        .with("label", variant.label())
        .with("change", variant.change.name())
        .with("overrides", overrides)
        .with("also_off", Json::array(variant.casualties(&findings.base)))
        .with("capped", pass.capped)
        .with("same_tree", findings.has_same_tree(row))
        .with("nodes_ratio", row.ratios.map(|it| ratio(it.nodes)))
        .with("time_ratio", row.ratios.map(|it| ratio(it.time)))
        .with("speed_ratio", row.ratios.map(|it| ratio(it.speed)))
        .with("games", games(&row.games))
        .with("notes", Json::array(findings.notes(row)))
}

fn ratio(ratio: Ratio) -> Json {
    let [value, low, high] = ratio.values();
    Json::object()
        .with("value", value)
        .with("low", low)
        .with("high", high)
        .with("noise", ratio.is_noise())
}

fn games(games: &Games) -> Json {
    match games {
        Games::NotAsked => Json::Null,
        Games::Pointless(reason) => Json::object().with("played", 0u64).with("skipped", *reason),
        Games::Played(Played { games, pairs, evidence }) => {
            let (elo, warnings) = (evidence.elo.ok(), &evidence.warnings);
            Json::object()
                .with("played", *games)
                .with("pairs", Json::array(pairs.0))
                .with("elo", elo.map(|it| it.elo))
                .with("error", elo.map(|it| it.error))
                .with("low", elo.map(|it| it.low))
                .with("high", elo.map(|it| it.high))
                .with("no_elo", evidence.elo.err().map(|why| why.to_string()))
                .with("significant", evidence.is_significant())
                .with("warnings", Json::array(warnings.iter().map(|it| &it.sentence)))
                .with("warning_kinds", Json::array(warnings.iter().map(|it| it.kind)))
        }
    }
}

pub fn dry_run(labels: impl Iterator<Item = String>, seconds: f64) -> Json {
    let variants = labels.map(|label| Json::object().with("label", label));
    Json::document(1)
        .with("estimated_seconds", seconds.round())
        .with("variants", Json::array(variants))
}
