//! Results for programs.

use super::about::About;
use super::standing::Standing;
use super::trace::Trace;
use super::{Evidence, Report, Tally};
use crate::lab::games::stats::{Rating, Trinomial, Verdict};
use crate::lab::output::Json;

impl Report {
    /// The first result is the document itself, so a report of one result reads like a match's.
    pub fn json(&self) -> Json {
        json(self.results.first().unwrap_or(&Tally::default()))
            .with("other_results", Json::array(self.results.iter().skip(1).map(json)))
            .with("preface", Json::array(&self.preface))
    }
}

pub fn json(tally: &Tally) -> Json {
    let mut ranking = tally.ranking();
    ranking.sort_by_key(|&(player, _)| player);
    let players = ranking.into_iter().map(|(index, rating)| player(tally, index, rating));
    let pairings = tally.standings().map(|(two, standing)| pairing(tally, two, &standing));
    let Evidence { warnings, .. } = tally.evidence();
    Json::document(1)
        .with("conditions", &tally.setup.conditions)
        .with("games", tally.games())
        .with("repeated_games", tally.repeats())
        .with("planned_games", tally.setup.planned_games)
        .with("paired", tally.is_paired())
        .with("identical", tally.is_mirrored())
        .with("players", Json::array(players))
        .with("pairings", Json::array(pairings))
        .with("sprt", tally.trace().map(|trace| test(tally, trace)))
        .with("conclusion", tally.conclusion())
        .with("warnings", Json::array(warnings.iter().map(|warning| &warning.sentence)))
        .with("warning_kinds", Json::array(warnings.iter().map(|warning| warning.kind)))
        .with("notes", Json::array(tally.notes()))
        .with("won_twice", tally.sweeps.json(tally.players()))
        .with("about", tally.about.as_ref().map(About::json))
}

fn with_results(object: Json, games: &Trinomial) -> Json {
    let [losses, draws, wins] = games.0;
    object.with("wins", wins).with("draws", draws).with("losses", losses)
}

fn player(tally: &Tally, index: usize, rating: Option<Rating>) -> Json {
    let (profile, games) = (&tally.profiles[index], tally.total(index).games);
    let endings = profile.endings.iter().fold(Json::object(), |endings, (cause, games)| {
        endings.with(&cause.name().replace(' ', "_"), with_results(Json::object(), games))
    });
    // A figure that the text withholds is withheld here too.
    let rating = rating.filter(|_| tally.is_tournament() || tally.standing(0, 1).elo().is_ok());
    let error = rating.filter(|_| !tally.is_tournament() || tally.has_rating_error(index));
    let named = Json::object().with("name", &tally.players()[index]).with("games", games.games());
    with_results(named, &games)
        .with("rating", rating.map(|rating| rating.elo))
        .with("rating_error", error.map(|rating| rating.error))
        .with("depth", profile.effort.depth.value())
        .with("nodes_per_move", profile.effort.nodes.value())
        .with("seconds_per_move", profile.effort.seconds.value())
        .with("nps", profile.effort.speed.value())
        .with("endings", endings)
}

fn pairing(tally: &Tally, [player, opponent]: [usize; 2], standing: &Standing) -> Json {
    let estimate = standing.elo().ok();
    let nelo = estimate.and_then(|estimate| estimate.nelo);
    let named = Json::object()
        .with("player", &tally.players()[player])
        .with("opponent", &tally.players()[opponent])
        .with("games", standing.games.games());
    with_results(named, &standing.games)
        .with("pentanomial", standing.is_paired().then(|| Json::array(standing.pairs.0)))
        .with("elo", estimate.map(|estimate| estimate.elo))
        .with("elo_error", estimate.map(|estimate| estimate.error))
        .with("elo_interval", estimate.map(|estimate| Json::array([estimate.low, estimate.high])))
        .with("nelo", nelo.map(|(nelo, _)| nelo))
        .with("nelo_error", nelo.map(|(_, error)| error))
        .with("los", estimate.map(|estimate| estimate.los))
        .with("no_elo", standing.elo().err().map(|reason| reason.to_string()))
}

fn test(tally: &Tally, trace: &Trace) -> Json {
    let (sprt, (lower, upper)) = (trace.sprt, trace.sprt.limits());
    let verdict = match tally.verdict() {
        Some(Verdict::H0) => Some("H0"),
        Some(Verdict::H1) => Some("H1"),
        None => tally.is_out_of_games().then_some("out of games"),
    };
    Json::object()
        .with("model", sprt.model.name())
        .with("elo0", sprt.elo0)
        .with("elo1", sprt.elo1)
        .with("alpha", sprt.alpha)
        .with("beta", sprt.beta)
        .with("llr", trace.latest.1)
        .with("llr_bounds", Json::array([lower, upper]))
        .with("verdict", verdict)
        .with("decided_at_games", trace.decision.map(|(_, (games, _))| games))
}
