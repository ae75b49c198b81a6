//! Findings in words and tables, for a terminal, Markdown and the page alike.

use super::findings::{Findings, Games, Metric, Row};
use super::variants::{self, Axis};
use super::workload::Pass;
use crate::lab::stats::{MIN_OBSERVATIONS, tidy};
use crate::lab::suite::render;

/// Rows of figures under a heading, each with a name before it and perhaps notes after it.
pub struct Sheet {
    pub rows: Vec<Vec<String>>,
    has_notes: bool,
}

impl Sheet {
    fn is_text(&self, column: usize) -> bool {
        column == 0 || (self.has_notes && column + 1 == self.rows[0].len())
    }

    fn terminal(&self) -> String {
        let columns = self.rows[0].len() - usize::from(self.has_notes);
        let figures: Vec<_> = self.rows.iter().map(|row| row[..columns].to_vec()).collect();
        let with_notes = |(line, row): (&str, &Vec<String>)| {
            format!("{line}  {}", row[columns..].concat()).trim_end().to_owned()
        };
        let table = render::table(&figures, 1);
        table.lines().zip(&self.rows).map(with_notes).collect::<Vec<_>>().join("\n")
    }

    fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let cells = |row: &Vec<String>| row.iter().map(|cell| escape_markdown(cell)).collect();
        let mut lines: Vec<String> = self.rows.iter().map(cells).map(line).collect();
        let rule = |column| if self.is_text(column) { "---" } else { "--:" }.to_owned();
        lines.insert(1, line((0..self.rows[0].len()).map(rule).collect()));
        lines.join("\n")
    }
}

/// For wherever more than ASCII is safe.
pub fn typeset(text: &str) -> String {
    text.replace("+/- ", "±")
}

/// An underscore within a word is plain already, and keys are full of them.
fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for next in typeset(text).chars() {
        let opens_emphasis = next == '_' && !escaped.ends_with(char::is_alphanumeric);
        if opens_emphasis || "\\`*[]<>|~&$#".contains(next) {
            escaped.push('\\');
        }
        escaped.push(next);
    }
    escaped
}

pub fn terminal(findings: &Findings) -> String {
    let sheets = sheets(findings).into_iter().map(|sheet| sheet.terminal());
    let parts = [method(findings).join("\n")].into_iter().chain(sheets);
    parts.chain([legend(findings).join("\n")]).collect::<Vec<_>>().join("\n\n")
}

pub fn markdown(findings: &Findings) -> String {
    let prose = |lines: Vec<String>| escape_markdown(&lines.join("\n"));
    let sheets = sheets(findings).into_iter().map(|sheet| sheet.markdown());
    let parts = [prose(method(findings))].into_iter().chain(sheets);
    parts.chain([prose(legend(findings))]).collect::<Vec<_>>().join("\n\n")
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
    [searches].into_iter().chain(games).collect()
}

/// How to read the figures, in sentences.
pub fn legend(findings: &Findings) -> Vec<String> {
    let mut lines: Vec<String> = vec![
        "Figures compare each variant with the base; ~ marks a difference inside the noise.".into(),
        "Errors are 95% intervals. They cover the choice of positions as well as the timing."
            .into(),
    ];
    let any = |test: fn(&Row) -> bool| findings.rows.iter().any(test);
    if any(|row| row.pass.capped) {
        lines.push(format!(
            "A capped variant was stopped at {} times the base's nodes.",
            findings.cap
        ));
    }
    if any(|row| matches!(row.games, Games::Pointless(_))) {
        lines.push(
            "No games are spent on a variant that must play the base's moves under these limits."
                .into(),
        );
    }
    if any(|row| matches!(row.games, Games::Played(pairs) if pairs.is_small())) {
        lines.push(format!(
            "With fewer than {} games, the Elo errors are rough.",
            2 * MIN_OBSERVATIONS
        ));
    }
    lines
}

/// The table of all variants, and for a sweep of two keys their grid.
fn sheets(findings: &Findings) -> Vec<Sheet> {
    [table(findings)].into_iter().chain(grid(findings)).collect()
}

pub fn table(findings: &Findings) -> Sheet {
    let metrics = || findings.metrics().iter().copied();
    let has_suite = !findings.workload.problems.is_empty();
    let line = |name: &str, figures: Vec<String>, solved: String, size: String, notes: String| {
        let rest = has_suite.then_some(solved).into_iter().chain([size, notes]);
        [name.to_owned()].into_iter().chain(figures).chain(rest).collect()
    };
    let solved = |pass| findings.solved(pass).map_or("-".to_owned(), |count| count.to_string());
    let titles = metrics().map(|metric| metric.title().to_owned()).collect();
    let own = metrics().map(|metric| absolute(&findings.base_pass, metric)).collect();
    let base_size = format!("{:.1} kB", findings.base_bytes as f64 / 1000.0);
    let mut rows = vec![
        line("Variant", titles, "Solved".into(), "Size".into(), "Notes".into()),
        line("base", own, solved(&findings.base_pass), base_size, String::new()),
    ];
    rows.extend(findings.sorted().into_iter().map(|row| {
        let figures = metrics().map(|metric| cell(findings, row, metric)).collect();
        let growth = (row.bytes as f64 - findings.base_bytes as f64) / 1000.0;
        let size = format!("{:+.1} kB", tidy(growth, 1));
        line(&row.variant.label(), figures, solved(&row.pass), size, findings.notes(row).join("; "))
    }));
    Sheet { rows, has_notes: true }
}

pub fn grid(findings: &Findings) -> Option<Sheet> {
    let [down, across] = &findings.axes[..] else { return None };
    let metric = findings.metrics()[0];
    let label = |axis: &Axis, value: &String| variants::label(&[(axis.key, value.clone())]);
    let heading = across.values.iter().map(|value| label(across, value));
    let mut rows = vec![[metric.title().to_owned()].into_iter().chain(heading).collect()];
    for (value, points) in down.values.iter().zip(findings.rows.chunks(across.values.len())) {
        let cells = points.iter().map(|row| cell(findings, row, metric));
        rows.push([label(down, value)].into_iter().chain(cells).collect());
    }
    Some(Sheet { rows, has_notes: false })
}

fn cell(findings: &Findings, row: &Row, metric: Metric) -> String {
    findings.read(row, metric).map_or("-".to_owned(), |reading| reading.text)
}

fn absolute(pass: &Pass, metric: Metric) -> String {
    match metric {
        Metric::Elo => "0".to_owned(),
        Metric::Time => format!("{:.3} s", pass.total_seconds()),
        Metric::Nodes => pass.total_nodes().to_string(),
        Metric::Speed => format!("{:.2} M", pass.speed() / 1e6),
    }
}
