//! The block of figures whose lines scripts that were written for fastchess read.

use super::standing::Standing;
use super::trace::Trace;
use super::{Tally, tables};
use crate::lab::games::stats::{Sprt, Verdict};
use crate::lab::output::Table;
use crate::lab::output::text::{printable, tidy};

const RULE: &str = "--------------------------------------------------";

/// The figures so far, between two rules.
pub fn block(tally: &Tally) -> String {
    let mut lines = vec![RULE.to_string(), printable(&heading(tally)) + ":"];
    if tally.is_tournament() {
        let tables: Vec<_> = standings(tally).map(|table| table.text()).collect();
        lines.push(tables.join("\n\n"));
    } else {
        lines.extend(match_lines(&tally.standing(0, 1)));
        lines.extend(tally.trace().into_iter().flat_map(test_lines));
    }
    lines.push(RULE.into());
    lines.join("\n")
}

pub(super) fn standings(tally: &Tally) -> impl Iterator<Item = Table> {
    let ranking = tally.ranking();
    [Some(tables::ratings(tally, &ranking)), tables::cross(tally, &ranking)].into_iter().flatten()
}

pub(super) fn heading(tally: &Tally) -> String {
    match tally.setup.conditions.as_str() {
        "" => format!("Results of {}", title(tally)),
        conditions => format!("Results of {} ({conditions})", title(tally)),
    }
}

pub(super) fn title(tally: &Tally) -> String {
    match tally.players() {
        [first, second] => format!("{first} vs {second}"),
        players => format!("{} players", players.len()),
    }
}

pub(super) fn bounds(sprt: &Sprt) -> String {
    format!("[{:.2}, {:.2}]", sprt.elo0, sprt.elo1)
}

pub(super) fn terms(sprt: &Sprt) -> String {
    let Sprt { model, alpha, beta, .. } = sprt;
    format!("{} model, bounds in {}, alpha {alpha}, beta {beta}", model.name(), model.unit())
}

fn quotient(above: u64, below: u64, scale: f64) -> String {
    if below == 0 { "n/a".into() } else { format!("{:.2}", scale * above as f64 / below as f64) }
}

fn match_lines(standing: &Standing) -> Vec<String> {
    let estimate = standing.elo().ok();
    let with_error = |figure: Option<(f64, f64)>| {
        figure.map_or("n/a".into(), |(it, error)| format!("{:.2} +/- {error:.2}", tidy(it, 2)))
    };
    let elo = with_error(estimate.map(|it| (it.elo, it.error)));
    let nelo = with_error(estimate.and_then(|it| it.nelo));
    let percent = |share: Option<f64>| share.map_or("n/a".into(), |share| format!("{share:.2}"));
    let ([losses, draws, wins], games) = (standing.games.0, standing.games.games());
    let [ll, ld, level, wd, ww] = standing.pairs.0;
    let ratios = if standing.is_paired() {
        let level_share = quotient(level, games / 2, 100.0);
        format!("{level_share} %, PairsRatio: {}", quotient(wd + ww, ll + ld, 1.0))
    } else {
        format!("{} %", quotient(draws, games, 100.0))
    };
    let mut lines = vec![
        format!("Elo: {elo}, nElo: {nelo}"),
        format!("LOS: {} %, DrawRatio: {ratios}", percent(estimate.map(|it| 100.0 * it.los))),
        format!(
            "Games: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {:.1} ({} %)",
            standing.games.points(),
            percent(standing.percent())
        ),
    ];
    if standing.is_paired() {
        let drawn_twice = (draws - ld - wd) / 2;
        let ratio = quotient(level - drawn_twice, drawn_twice, 1.0);
        lines.push(format!("Ptnml(0-2): {:?}, WL/DD Ratio: {ratio}", standing.pairs.0));
    }
    lines
}

pub(super) fn test_lines(trace: &Trace) -> [String; 2] {
    let (llr, (lower, upper)) = (trace.latest.1, trace.sprt.limits());
    let progress = 100.0 * llr / if llr < 0.0 { -lower } else { upper };
    let (llr, progress, bounds) = (tidy(llr, 2), tidy(progress, 1), bounds(&trace.sprt));
    [
        format!("LLR: {llr:.2} ({progress:.1}%) ({lower:.2}, {upper:.2}) {bounds}"),
        format!("Test: {}", terms(&trace.sprt)),
    ]
}

pub(super) fn outcome_line(tally: &Tally, sprt: &Sprt) -> Option<String> {
    let outcome = match tally.verdict() {
        Some(Verdict::H0) => "completed - H0 was accepted",
        Some(Verdict::H1) => "completed - H1 was accepted",
        None => tally.is_out_of_games().then_some("stopped - out of games")?,
    };
    Some(format!("SPRT ({}) {outcome}", bounds(sprt)))
}
