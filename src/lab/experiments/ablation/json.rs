//! An ablation's report as JSON.

use super::report::{AblationReport, Games, MatchResult, Metric, VariantResult};
use super::workload::Pass;
use crate::lab::games::speedtest::Ratio;
use crate::lab::games::subject::PlayerVariant;
use crate::lab::output::Json;

impl AblationReport {
    pub fn json(&self) -> Json {
        let Self { plan, base_pass, base_bytes, conditions, results, failures } = self;
        let searches = Json::object()
            .with("source", &plan.workload.name)
            .with("positions", plan.workload.positions.len())
            .with("depth", plan.workload.depth)
            .with("rounds", plan.rounds)
            .with("cap", plan.cap);
        let base = self.engine_json(&plan.subject.base, *base_bytes, base_pass, Some([0.0; 2]));
        let failure =
            |(label, fault): &(_, _)| Json::object().with("label", label).with("fault", fault);
        Json::document(1)
            .with("base", base)
            .with("searches", searches)
            .with("games", conditions.as_deref())
            .with("shard", plan.shard.map(|shard| shard.to_string()))
            .with("variants", Json::array(results.iter().map(|result| self.variant_json(result))))
            .with("failures", Json::array(failures.iter().map(failure)))
            .with("left_out", Json::array(plan.subject.knobs.left_out()))
    }

    /// The time and the speed are scaled from the base's by the `logs` of their ratios, so that the
    /// load of the moment cancels.
    fn engine_json(
        &self,
        of: &PlayerVariant,
        bytes: u64,
        pass: &Pass,
        logs: Option<[f64; 2]>,
    ) -> Json {
        let base = &self.base_pass.timing;
        Json::object()
            .with("name", of.player.name())
            .with("hash", of.hash.to_string())
            .with("bytes", bytes)
            .with("nodes", pass.timing.total_nodes())
            .with("solved", self.solved(pass))
            .with("seconds", logs.map(|[time, _]| time.exp() * base.total_seconds()))
            .with(
                "nps",
                logs.map(|[_, speed]| (speed.exp() * base.nodes_per_second()).round() as u64),
            )
    }

    fn variant_json(&self, result: &VariantResult) -> Json {
        let VariantResult { variant, bytes, pass, ratios, games } = result;
        let overrides = variant.overrides.iter();
        let overrides = overrides.fold(Json::object(), |all, (key, value)| all.with(key, value));
        let logs = ratios.map(|ratios| [ratios.time.log, ratios.speed.log]);
        self.engine_json(variant, *bytes, pass, logs)
            .with("label", &variant.name)
            .with("change", variant.change.name())
            .with("overrides", overrides)
            .with("also_off", Json::array(variant.dependents.clone()))
            .with("capped", pass.capped)
            .with("same_tree", self.has_same_tree(result))
            .with("nodes_ratio", result.ratio(Metric::Nodes).map(ratio_json))
            .with("time_ratio", result.ratio(Metric::Time).map(ratio_json))
            .with("speed_ratio", result.ratio(Metric::Speed).map(ratio_json))
            .with("games", games_json(games))
            .with("notes", Json::array(self.notes(result)))
    }
}

fn ratio_json(ratio: Ratio) -> Json {
    let [value, low, high] = ratio.values();
    let json = Json::object().with("value", value).with("low", low).with("high", high);
    json.with("noise", ratio.is_noise())
}

fn games_json(games: &Games) -> Json {
    match games {
        Games::NotAsked => Json::Null,
        Games::Pointless(reason) => Json::object().with("played", 0u64).with("skipped", *reason),
        Games::Played(MatchResult { games, pairs, evidence }) => {
            let estimate = evidence.elo.ok();
            let warnings = || evidence.warnings.iter();
            Json::object()
                .with("played", *games)
                .with("pairs", Json::array(pairs.0))
                .with("elo", estimate.map(|estimate| estimate.elo))
                .with("error", estimate.map(|estimate| estimate.error))
                .with("low", estimate.map(|estimate| estimate.low))
                .with("high", estimate.map(|estimate| estimate.high))
                .with("no_elo", evidence.elo.err().map(|why| why.to_string()))
                .with("significant", evidence.is_significant())
                .with("warnings", Json::array(warnings().map(|warning| &warning.sentence)))
                .with("warning_kinds", Json::array(warnings().map(|warning| warning.kind)))
        }
    }
}
