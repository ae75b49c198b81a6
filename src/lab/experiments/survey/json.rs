//! A survey's report as JSON.

use super::model::Effect;
use super::report::{Figure, LimitResult, SurveyReport};
use crate::lab::output::Json;

impl SurveyReport {
    pub fn json(&self) -> Json {
        let plan = &self.plan;
        let limit = |limit: &LimitResult| {
            named(limit)
                .with("games", limit.games)
                .with("depth", limit.depth)
                .with("nodes_searched", limit.nodes_searched.map(|nodes| nodes.round() as u64))
                .with("median_error", self.median_error(limit))
                .with("mean_changes", limit.fit.mean_changes)
                .with("mean_elo_from_base", limit.mean_elo_from_base())
        };
        let curves = self.curves().into_iter().map(|curve| {
            let json = Json::object().with("key", curve.key).with("value", curve.value);
            with_effect(json.with("step", curve.step), Some(curve.slope)).with("best", curve.best)
        });
        let interactions = plan.interaction_names().enumerate().map(|(index, names)| {
            let json = Json::object().with("rows", Json::array(names));
            self.by_nodes(json, |json, limit| with_effect(json, limit.fit.interaction(index).ok()))
        });
        let unmeasured = self.unmeasured().map(|(row, reason)| {
            let json = Json::object().with("name", &plan.rows[row].name).with("reason", reason);
            json.with("direct", self.direct_json(row))
        });
        Json::document(1)
            .with("player", &plan.player)
            .with("hash", &plan.hash)
            .with("source", plan.source.as_deref())
            .with("engine", plan.engine_name.as_deref())
            .with("command", self.command.as_deref())
            .with("seeds", Json::array(self.seeds.iter().copied()))
            .with("games", self.games)
            .with("charges_speed", plan.charges_speed)
            .with("median_error", self.median_error(self.main()))
            .with("limits", Json::array(self.limits.iter().map(limit)))
            .with("rows", Json::array(self.sorted().into_iter().map(|row| self.row_json(row))))
            .with("numbers", Json::array(curves))
            .with("interactions", Json::array(interactions))
            .with("unmeasured", Json::array(unmeasured))
            .with("left_out", Json::array(&plan.left_out))
            .with("warnings", Json::array(self.warnings.iter().map(|warning| &warning.sentence)))
    }

    /// Adds the fields of the greatest limit, and under `by_nodes` those of every limit.
    fn by_nodes(&self, json: Json, fields: impl Fn(Json, &LimitResult) -> Json) -> Json {
        let each = |limit: &LimitResult| fields(named(limit), limit);
        fields(json, self.main()).with("by_nodes", Json::array(self.limits.iter().map(each)))
    }

    fn row_json(&self, index: usize) -> Json {
        let row = &self.plan.rows[index];
        let fields = |json, limit: &LimitResult| {
            let figure = limit.figures[index];
            let players = if row.role.is_in_games() { limit.fit.appearances(index) } else { 0 };
            with_effect(json, figure.effect.ok())
                .with("significant", figure.is_discovery)
                .with("no_figure", figure.effect.err())
                .with("games", 2 * players)
        };
        self.by_nodes(Json::object().with("name", &row.name).with("change", &row.change), fields)
            .with(
                "scaling",
                self.scaling.as_ref().map(|figures| {
                    let Figure { effect, is_discovery } = figures[index];
                    with_effect(Json::object(), effect.ok()).with("significant", is_discovery)
                }),
            )
            .with("depends_on_company", self.interaction_of(index).is_some())
            .with("speed", self.speed(index).map(|speed| speed.log.exp()))
            .with("direct", self.direct_json(index))
            .with("notes", Json::array(self.notes(index)))
    }

    fn direct_json(&self, row: usize) -> Option<Json> {
        let (evidence, games) = self.direct[row].as_ref()?;
        Some(with_effect(Json::object(), evidence.elo.ok().map(Effect::from)).with("games", *games))
    }
}

fn named(LimitResult { limit, .. }: &LimitResult) -> Json {
    Json::object().with("limit", limit.to_string()).with("nodes", limit.nodes())
}

fn with_effect(json: Json, effect: Option<Effect>) -> Json {
    let error = effect.map(|effect| effect.error);
    json.with("elo", effect.map(|effect| effect.elo)).with("elo_error", error)
}
