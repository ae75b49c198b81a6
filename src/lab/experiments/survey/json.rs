//! A survey's findings as JSON.

use super::findings::{Findings, Level};
use super::model::Effect;
use super::text::notes;
use crate::lab::output::Json;

/// A row's `elo` and `elo_error` are those at the greatest limit.
pub fn json(findings: &Findings) -> Json {
    let (plan, main) = (&findings.plan, findings.main());
    let level = |level: &Level| {
        let json = Json::object().with("nodes", level.nodes).with("games", level.games);
        json.with("depth", level.depth)
            .with("median_error", findings.median_error(level))
            .with("mean_changes", level.fit.mean_changes)
            .with("mean_elo_from_base", level.fit.mean_strength)
    };
    let curves = findings.curves(main).into_iter().map(|curve| {
        let json = Json::object().with("key", curve.key).with("value", curve.value);
        with_effect(json.with("step", curve.step), Some(curve.slope)).with("best", curve.best)
    });
    let interactions = plan.interactions.iter().enumerate().map(|(index, pair)| {
        let names = Json::array(pair.map(|row| &plan.rows[usize::from(row)].name));
        with_effect(Json::object().with("rows", names), main.fit.interaction(index).ok())
    });
    let unmeasured = findings.unmeasured().map(|(row, reason)| {
        let json = Json::object().with("name", &plan.rows[row].name).with("reason", reason);
        json.with("direct", direct(findings, row))
    });
    let warnings = findings.warnings.iter().map(|it| &it.sentence);
    Json::document(1)
        .with("player", &plan.player)
        .with("hash", &plan.hash)
        .with("games", findings.games)
        .with("charges_speed", plan.charges_speed)
        .with("median_error", findings.median_error(main))
        .with("limits", Json::array(findings.levels.iter().map(level)))
        .with("rows", Json::array(findings.sorted().into_iter().map(|it| row(findings, it))))
        .with("numbers", Json::array(curves))
        .with("interactions", Json::array(interactions))
        .with("unmeasured", Json::array(unmeasured))
        .with("warnings", Json::array(warnings))
}

fn with_effect(json: Json, effect: Option<Effect>) -> Json {
    json.with("elo", effect.map(|it| it.elo)).with("elo_error", effect.map(|it| it.error))
}

fn row(findings: &Findings, index: usize) -> Json {
    let (row, speed) = (&findings.plan.rows[index], findings.speed(index));
    let at = |json, level: &Level| {
        let figure = level.figures[index];
        let players = if row.role.is_in_games() { level.fit.appearances(index) } else { 0 };
        with_effect(json, figure.effect.ok())
            .with("significant", figure.is_discovery)
            .with("no_figure", figure.effect.err())
            .with("games", 2 * players)
    };
    let by_nodes = findings.levels.iter().map(|it| at(Json::object().with("nodes", it.nodes), it));
    at(Json::object().with("name", &row.name).with("change", &row.change), findings.main())
        .with("depends_on_company", findings.company(index).is_some())
        .with("speed", speed.map(|it| it.log.exp()))
        .with("by_nodes", Json::array(by_nodes))
        .with("direct", direct(findings, index))
        .with("notes", Json::array(notes(findings, index)))
}

fn direct(findings: &Findings, row: usize) -> Option<Json> {
    let (evidence, games) = findings.direct[row].as_ref()?;
    let effect = evidence.elo.ok().map(|it| Effect { elo: it.elo, error: it.error });
    Some(with_effect(Json::object(), effect).with("games", *games))
}
