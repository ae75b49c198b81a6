//! A survey's findings as tables and sentences.

use super::findings::{Figure, Findings, Level, why_no_figure};
use super::model::Effect;
use super::plan::Role;
use crate::lab::output::Table;
use crate::lab::output::text::tidy;

pub const LEGEND: &str = "Each figure is the Elo of that change alone, with half its 95% interval. \
    A * marks a row that differs from zero, and at most 5% of the marks are expected to be chance.";

pub fn method(findings: &Findings) -> String {
    let plan = &findings.plan;
    let limit = |level: &Level| format!("{} nodes (depth {:.0})", level.nodes, level.depth);
    let limits: Vec<String> = findings.levels.iter().map(limit).collect();
    let speed =
        if plan.charges_speed { "each switch charged for its speed" } else { "equal nodes" };
    let (player, games, book) = (&plan.player, findings.games, &plan.book);
    format!(
        "Survey of {player}: {games} games at {}, {speed}; openings: {book}.",
        limits.join(", ")
    )
}

pub fn conclusion(findings: &Findings) -> String {
    let level = findings.main();
    let Some(error) = findings.median_error(level) else {
        return "No row has a figure from the games. The table says why.".to_owned();
    };
    let rows: Vec<usize> =
        findings.rows_of(Role::Played).chain(findings.rows_of(Role::Speed)).collect();
    let marked = rows.iter().map(|&row| level.figures[row]).filter(|it| it.is_discovery);
    let (gains, losses): (Vec<Effect>, Vec<Effect>) =
        marked.filter_map(|it| it.effect.ok()).partition(|effect| effect.elo > 0.0);
    format!(
        "At {} nodes, {} of {} changes weaken {} and {} strengthen it. The median error is {error:.1} Elo.",
        level.nodes,
        losses.len(),
        rows.len(),
        findings.plan.player,
        gains.len(),
    )
}

pub fn distance(findings: &Findings) -> String {
    let (fit, player) = (&findings.main().fit, &findings.plan.player);
    format!(
        "On average a player differed from {player} in {:.1} changes, whose effects add up to {:+.0} Elo.",
        fit.mean_changes,
        tidy(fit.mean_strength, 0),
    )
}

pub fn with_error(Effect { elo, error }: Effect) -> String {
    format!("{:+.0} +/- {:.0}", tidy(elo, 0), error.max(1.0))
}

pub fn figure(Figure { effect, is_discovery }: Figure) -> String {
    let mark = if is_discovery { "* " } else { "" };
    effect.map_or_else(str::to_owned, |effect| format!("{mark}{}", with_error(effect)))
}

pub fn notes(findings: &Findings, index: usize) -> Vec<String> {
    let row = &findings.plan.rows[index];
    let includes =
        (!row.includes.is_empty()).then(|| format!("with {} off", row.includes.join(", ")));
    let by_speed = (row.role == Role::Speed).then(|| "from its speed alone".to_owned());
    let of_match = findings.direct[index].iter().flat_map(|(evidence, _)| &evidence.warnings);
    let of_match = of_match.map(|warning| format!("direct match: {}", warning.sentence));
    findings.company(index).into_iter().chain(includes).chain(by_speed).chain(of_match).collect()
}

fn direct(findings: &Findings, row: usize) -> String {
    let Some((evidence, games)) = &findings.direct[row] else { return String::new() };
    let shown = evidence.elo.map(|it| with_error(Effect { elo: it.elo, error: it.error }));
    format!("{} in {games} games", shown.unwrap_or_else(|why| why.to_string()))
}

pub fn rows(findings: &Findings) -> Table {
    type Cell<'a> = Box<dyn Fn(usize) -> String + 'a>;
    let mut columns: Vec<(String, Cell)> =
        vec![("Change".into(), Box::new(|row| findings.plan.rows[row].name.clone()))];
    for level in &findings.levels {
        let is_only = findings.levels.len() == 1;
        let title = if is_only { "Elo".into() } else { format!("Elo at {} nodes", level.nodes) };
        columns.push((title, Box::new(|row| figure(level.figures[row]))));
    }
    let speed = |row| findings.speed(row).map(|it| it.to_string()).unwrap_or_default();
    columns.push(("Speed".into(), Box::new(speed)));
    columns.push(("Direct match".into(), Box::new(|row| direct(findings, row))));
    columns.push(("Notes".into(), Box::new(|row| notes(findings, row).join("; "))));
    let sorted = findings.sorted();
    columns.retain(|(_, cell)| sorted.iter().any(|&row| !cell(row).is_empty()));
    let notes_column = columns.iter().position(|(title, _)| title == "Notes");
    Table::new(columns.iter().map(|(title, _)| title))
        .text_columns([0].into_iter().chain(notes_column))
        .with_rows(sorted.iter().map(|&row| columns.iter().map(move |(_, cell)| cell(row))))
}

/// The tables that have any rows, each with a heading and a caption.
pub fn further_tables(findings: &Findings) -> Vec<(&'static str, &'static str, Table)> {
    let (plan, mut tables) = (&findings.plan, Vec::new());
    let mut add = |heading, caption, table: Table, rows: Vec<Vec<String>>| {
        tables.extend((!rows.is_empty()).then(|| (heading, caption, table.with_rows(rows))));
    };
    let curves = findings.curves(findings.main()).into_iter().map(|curve| {
        let best = curve.best.map_or("not shown".to_owned(), |best| best.to_string());
        let (value, step) = (curve.value.to_string(), format!("+{}", curve.step));
        vec![curve.key.to_owned(), value, step, with_error(curve.slope), best]
    });
    let table = Table::new(["Number", "Now", "Step", "Elo per step", "Best value"]);
    add(
        "Numbers",
        "The slope at the present value, and the peak if the games show one.",
        table,
        curves.collect(),
    );

    let interactions = plan.interactions.iter().enumerate().flat_map(|(index, pair)| {
        let [one, other] = pair.map(|row| &plan.rows[usize::from(row)].name);
        findings.levels.iter().map(move |level| {
            let effect = level.fit.interaction(index);
            let shown = effect.map_or_else(|why| why_no_figure(why).to_owned(), with_error);
            vec![format!("{one} and {other}"), level.nodes.to_string(), shown]
        })
    });
    let table = Table::new(["Together", "Nodes", "Elo beyond their sum"]);
    add(
        "Interactions",
        "What two changes are worth together, less the sum of the two alone.",
        table,
        interactions.collect(),
    );

    let unmeasured = findings.unmeasured().map(|(row, reason)| {
        let matched = [vec![direct(findings, row)], notes(findings, row)].concat().join("; ");
        let shown = if findings.direct[row].is_some() { matched } else { reason.to_owned() };
        vec![plan.rows[row].name.clone(), shown]
    });
    let table = Table::new(["Not in the survey", "Why, or its direct match"]).text_columns([0, 1]);
    add("Other changes", "What these games could not measure.", table, unmeasured.collect());
    tables
}
