//! Results as text and as Markdown. The block keeps the lines that scripts written for fastchess read.

use super::findings::count;
use super::standing::Standing;
use super::trace::Trace;
use super::{Report, Tally, tables};
use crate::lab::experiments::survey;
use crate::lab::games::stats::{Sprt, Verdict, tidy};
use crate::lab::output::table::{Markup, Table, printable};

const RULE: &str = "--------------------------------------------------";

/// The figures so far, between two rules.
pub fn block(tally: &Tally) -> String {
    let mut lines = vec![RULE.to_string(), printable(&heading(tally)) + ":"];
    if tally.is_tournament() {
        let tables: Vec<_> = standings(tally).map(|table| table.render(Markup::Text)).collect();
        lines.push(tables.join("\n\n"));
    } else {
        lines.extend(match_lines(&tally.standing(0, 1)));
        lines.extend(tally.trace().into_iter().flat_map(test_lines));
    }
    lines.push(RULE.into());
    lines.join("\n")
}

/// The figures, the test's outcome, the players' searches and endings, and what to make of it all.
pub fn render(tally: &Tally, markup: Markup) -> String {
    let outcome = tally.trace().and_then(|trace| outcome_line(tally, &trace.sprt));
    let mut sections = Vec::new();
    if markup == Markup::Text {
        sections.push(block(tally) + &outcome.map(|line| format!("\n{line}")).unwrap_or_default());
    } else {
        sections.push(format!("### {}", markup.sentences([heading(tally)])));
        if tally.is_tournament() {
            sections.extend(standings(tally).map(|table| table.render(markup)));
        } else {
            sections.push(tables::summary(tally).render(markup));
        }
        let test = tally.trace().into_iter().flat_map(test_lines);
        sections.push(markup.sentences(test.chain(outcome)));
    }
    let details = [tables::efforts(tally), tables::endings(tally)];
    sections.extend(details.iter().flatten().map(|table| table.render(markup)));
    let warnings = tally.warnings().into_iter().map(|it| format!("Warning: {}", it.sentence));
    let findings = tally.conclusion().into_iter().chain(warnings).chain(tally.notes());
    sections.push(markup.sentences(findings));
    sections.retain(|section| !section.is_empty());
    sections.join("\n\n")
}

impl Report {
    pub fn render(&self, markup: Markup) -> String {
        let preface = (!self.preface.is_empty()).then(|| markup.sentences(&self.preface));
        let results =
            self.results.iter().map(|tally| background(tally, markup) + &render(tally, markup));
        let surveys = self.surveys.iter().map(|findings| survey::render(findings, markup));
        preface.into_iter().chain(results).chain(surveys).collect::<Vec<_>>().join("\n\n")
    }
}

/// Where the games came from, and the pairs worth a look. A match that has just ended has no need
/// to say either.
fn background(tally: &Tally, markup: Markup) -> String {
    const MAX_SWEEPS: usize = 10;
    let mut blocks = Vec::new();
    if let Some(about) = &tally.about {
        blocks.extend(about.tables().iter().map(|table| table.render(markup)));
        blocks.push(markup.sentences(about.sentences()));
    }
    if let Some(table) = tally.sweeps.table(tally.players(), MAX_SWEEPS) {
        let all =
            (tally.sweeps.count > MAX_SWEEPS as u64).then_some(" --html and --json list more.");
        let pairs = count(tally.sweeps.count, "pair");
        let sentence = format!("One player won both games of {pairs}.{}", all.unwrap_or_default());
        blocks.extend([markup.sentences([sentence]), table.render(markup)]);
    }
    blocks.into_iter().filter(|block| !block.is_empty()).map(|block| block + "\n\n").collect()
}

fn standings(tally: &Tally) -> impl Iterator<Item = Table> {
    let ranking = tally.ranking();
    [Some(tables::ratings(tally, &ranking)), tables::cross(tally, &ranking)].into_iter().flatten()
}

fn heading(tally: &Tally) -> String {
    match tally.setup.conditions.as_str() {
        "" => format!("Results of {}", title(tally)),
        conditions => format!("Results of {} ({conditions})", title(tally)),
    }
}

/// What a test is, and what it may cost.
pub fn forecast(sprt: &Sprt) -> String {
    let (on_a_bound, midway) = sprt.expected_games();
    let rounded = |games: u64| {
        let unit = 10u64.pow(games.max(10).ilog10() - 1);
        ((games + unit / 2) / unit * unit).max(2)
    };
    format!(
        "SPRT {} ({}): expect about {} games if the truth is on a bound, {} if it is midway, \
         fewer if it is far outside",
        bounds(sprt),
        terms(sprt),
        rounded(on_a_bound),
        rounded(midway)
    )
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

fn test_lines(trace: &Trace) -> [String; 2] {
    let (llr, (lower, upper)) = (trace.latest.1, trace.sprt.limits());
    let progress = 100.0 * llr / if llr < 0.0 { -lower } else { upper };
    let (llr, progress, bounds) = (tidy(llr, 2), tidy(progress, 1), bounds(&trace.sprt));
    [
        format!("LLR: {llr:.2} ({progress:.1}%) ({lower:.2}, {upper:.2}) {bounds}"),
        format!("Test: {}", terms(&trace.sprt)),
    ]
}

fn outcome_line(tally: &Tally, sprt: &Sprt) -> Option<String> {
    let outcome = match tally.verdict() {
        Some(Verdict::H0) => "completed - H0 was accepted",
        Some(Verdict::H1) => "completed - H1 was accepted",
        None => tally.is_out_of_games().then_some("stopped - out of games")?,
    };
    Some(format!("SPRT ({}) {outcome}", bounds(sprt)))
}
