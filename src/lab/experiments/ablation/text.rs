//! Findings in words and tables, for a terminal, Markdown and the page alike.

use super::findings::{Findings, Games, Metric, Row};
use super::variants::{self, Axis};
use super::workload::Pass;
use crate::lab::output::text::tidy;
use crate::lab::output::{Document, Table};

/// How a figure is written.
pub type Spelling = fn(&str) -> String;

/// For wherever the font is not a terminal's. There a `~` would read as a second minus sign.
pub fn typeset(figure: &str) -> String {
    let figure = figure.replace("+/- ", "±");
    figure.strip_prefix('~').map(|rest| format!("{rest}\u{a0}n.s.")).unwrap_or(figure)
}

/// The findings as text or Markdown, which spell their figures differently.
pub fn add_prose(document: &mut Document, findings: &Findings, spell: Spelling, mark: &str) {
    document.sentences(method(findings)).table(table(findings, spell, true));
    grid(findings, spell).into_iter().for_each(|grid| _ = document.table(grid));
    document.sentences(legend(findings, mark)).sentences(warnings(findings));
}

/// What was measured, in sentences.
pub fn method(findings: &Findings) -> Vec<String> {
    let Findings { base, workload, rounds, .. } = findings;
    let repeats = if *rounds > 1 { format!(", timed {rounds} times") } else { String::new() };
    let searches = format!(
        "Base: {} ({}). Searches: {}, {} positions to depth {}{repeats}.",
        base.name(),
        base.hash(),
        workload.name,
        workload.positions.len(),
        workload.depth,
    );
    let games = findings.games.iter().map(|games| format!("Games: {games}."));
    let shard = findings.shard.map(|shard| format!("These are the variants of shard {shard}."));
    [searches].into_iter().chain(games).chain(shard).collect()
}

/// How to read the figures, in sentences.
pub fn legend(findings: &Findings, mark: &str) -> Vec<String> {
    let any = |test: fn(&Row) -> bool| findings.rows.iter().any(test);
    let cap = findings.cap;
    let lines = [
        (
            true,
            &*format!(
                "Figures compare each variant with the base; {mark} marks one that is not significant."
            ),
        ),
        (
            true,
            "Errors are 95% intervals. They cover the choice of positions as well as the timing.",
        ),
        (
            any(|row| row.pass.capped),
            &format!("A capped variant was stopped at {cap} times the base's nodes."),
        ),
        (
            any(|row| matches!(row.games, Games::Pointless(_))),
            "No games are spent on a variant that must play the base's moves under these limits.",
        ),
    ];
    lines.into_iter().filter(|(applies, _)| *applies).map(|(_, line)| line.to_owned()).collect()
}

/// Each warning about the games once, with the variants that it concerns.
pub fn warnings(findings: &Findings) -> Vec<String> {
    let mut all: Vec<(&str, Vec<String>)> = Vec::new();
    for row in findings.sorted() {
        for (_, sentence) in row.warnings() {
            match all.iter_mut().find(|(known, _)| *known == sentence) {
                Some((_, labels)) => labels.push(row.variant.label()),
                None => all.push((sentence, vec![row.variant.label()])),
            }
        }
    }
    let matches = findings.rows.iter().filter(|it| matches!(it.games, Games::Played(_))).count();
    let line = |(sentence, labels): (&str, Vec<String>)| match labels.len() {
        count @ 2.. if count == matches => format!("Warning for every match: {sentence}"),
        _ => format!("Warning for {}: {sentence}", labels.join("; ")),
    };
    all.into_iter().map(line).collect()
}

pub fn table(findings: &Findings, spell: Spelling, with_notes: bool) -> Table {
    let metrics = || findings.metrics().iter().copied();
    let has_suite = !findings.workload.problems.is_empty();
    let line = |name: &str, figures: Vec<String>, solved: String, size: String, notes: String| {
        let rest = [has_suite.then_some(solved), Some(size), with_notes.then_some(notes)];
        [name.to_owned()].into_iter().chain(figures).chain(rest.into_iter().flatten())
    };
    let solved = |pass| findings.solved(pass).map_or("-".to_owned(), |count| count.to_string());
    let titles = metrics().map(|metric| metric.title().to_owned()).collect();
    let header: Vec<_> =
        line("Variant", titles, "Solved".into(), "Size".into(), "Notes".into()).collect();
    let mut table = Table::new(&header).text_columns([0, header.len() - usize::from(with_notes)]);
    let own = metrics().map(|metric| absolute(&findings.base_pass, metric)).collect();
    let base_size = format!("{:.1} kB", findings.base_bytes as f64 / 1000.0);
    table.push(line("base", own, solved(&findings.base_pass), base_size, String::new()));
    table.with_rows(findings.sorted().into_iter().map(|row| {
        let figures = metrics().map(|metric| spell(&findings.figure(row, metric))).collect();
        let growth = (row.bytes as f64 - findings.base_bytes as f64) / 1000.0;
        let size = format!("{:+.1} kB", tidy(growth, 1));
        line(&row.variant.label(), figures, solved(&row.pass), size, findings.notes(row).join("; "))
    }))
}

/// For a sweep of two keys.
pub fn grid(findings: &Findings, spell: Spelling) -> Option<Table> {
    let [down, across] = &findings.axes[..] else { return None };
    let metric = findings.metrics()[0];
    let label = |axis: &Axis, value: &String| variants::label(&[(axis.key, value.clone())]);
    let heading = across.values.iter().map(|value| label(across, value));
    let mut table = Table::new([metric.title().to_owned()].into_iter().chain(heading));
    for (value, points) in down.values.iter().zip(findings.rows.chunks(across.values.len())) {
        let cells = points.iter().map(|row| spell(&findings.figure(row, metric)));
        table.push([label(down, value)].into_iter().chain(cells));
    }
    Some(table)
}

fn absolute(pass: &Pass, metric: Metric) -> String {
    match metric {
        Metric::Elo => "0".to_owned(),
        Metric::Time => format!("{:.3} s", pass.total_seconds()),
        Metric::Nodes => pass.total_nodes().to_string(),
        Metric::Speed => format!("{:.2} M", pass.speed() / 1e6),
    }
}
