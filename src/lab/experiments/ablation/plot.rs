//! The sorted plot: a line for each variant, and a panel for each of three metrics.

use super::findings::{Findings, Metric, Reading, Row};
use super::scale::{self, Scale, coloured, dot, line, text, width_of};
use super::text::typeset;

const MARGIN: f64 = 14.0;
const HEADING: f64 = 46.0;
const TOP: f64 = 42.0;
const ROW: f64 = 20.0;
const FOOT: f64 = 56.0;
const GAP: f64 = 30.0;
/// The first panel is wider, and has its figures written beside it.
const FIRST_PANEL: f64 = 260.0;
const FIGURES: f64 = 150.0;
const PANEL: f64 = 160.0;

// Only games tell better from worse, so only Elo is coloured.
const BETTER: Option<&str> = Some("better");
const WORSE: Option<&str> = Some("worse");
const PLAIN: Option<&str> = Some("plain");

/// An SVG image that can stand alone.
pub fn sorted(findings: &Findings) -> String {
    let (body, [width, height]) = draw(findings);
    let body =
        format!("{}<g transform=\"translate(0 {HEADING})\">\n{body}</g>\n", heading(findings));
    scale::image(&title(findings), width, HEADING + height, &body)
}

/// The same, for a page that gives the title and the method itself.
pub fn untitled(findings: &Findings) -> String {
    let (body, [width, height]) = draw(findings);
    scale::image(&title(findings), width, height, &body)
}

/// The markup, and its width and height.
fn draw(findings: &Findings) -> (String, [f64; 2]) {
    let rows = findings.sorted();
    let labels: Vec<String> = rows.iter().map(|row| row.variant.label()).collect();
    let labels_end = MARGIN + labels.iter().map(|label| width_of(label)).fold(60.0, f64::max);
    let (mut panels, mut left) = (String::new(), labels_end + MARGIN);
    for (index, metric) in
        [findings.metrics()[0], Metric::Nodes, Metric::Speed].into_iter().enumerate()
    {
        let right = left + if index == 0 { FIRST_PANEL } else { PANEL };
        panels += &panel(findings, &rows, metric, [left, right]);
        left = right + GAP;
        if index == 0 {
            panels += &figures(findings, &rows, metric, right + FIGURES);
            left += FIGURES;
        }
    }
    let mut width = left - GAP + 2.0 * MARGIN;
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| !row.doubts().is_empty()) {
        let doubts = row.doubts().join("; ");
        panels += &text("faint", [left, middle_of(index) + 4.0], &doubts);
        width = width.max(left + width_of(&doubts));
    }
    let bottom = middle_of(rows.len()) - ROW / 2.0;
    let mut body = String::new();
    for (index, label) in labels.iter().enumerate() {
        if index % 2 == 0 {
            let y = middle_of(index) - ROW / 2.0;
            body +=
                &format!("<rect class=\"stripe\" y=\"{y}\" width=\"100%\" height=\"{ROW}\"/>\n");
        }
        body += &text("end", [labels_end, middle_of(index) + 4.0], label);
    }
    body += &(panels + &legend(findings, bottom + FOOT - 18.0));
    (body, [width, bottom + FOOT])
}

pub fn title(findings: &Findings) -> String {
    format!("What each change does to {}", findings.base.name())
}

fn heading(findings: &Findings) -> String {
    let (positions, depth) = (findings.workload.positions.len(), findings.workload.depth);
    let games = findings.games.as_ref().map(|games| format!("; {games}")).unwrap_or_default();
    let method = format!("{positions} positions to depth {depth}{games}. Bars are 95% intervals.");
    text("title", [MARGIN, 24.0], &title(findings)) + &text("faint", [MARGIN, 41.0], &method)
}

fn middle_of(row: usize) -> f64 {
    TOP + ROW * (row as f64 + 0.5)
}

fn panel(findings: &Findings, rows: &[&Row], metric: Metric, [left, right]: [f64; 2]) -> String {
    let readings: Vec<Option<Reading>> =
        rows.iter().map(|row| findings.read(row, metric)).collect();
    let scale = Scale::new(metric, readings.iter().flatten(), [left, right]);
    let bottom = TOP + ROW * rows.len() as f64;
    let mut svg = text("title middle", [(left + right) / 2.0, TOP - 22.0], metric.title());
    for (value, label) in scale.ticks() {
        let x = scale.pixel(value);
        svg += &line(if value == 0.0 { "zero" } else { "rule" }, [x, TOP], [x, bottom]);
        svg.extend([TOP - 6.0, bottom + 14.0].map(|y| text("faint middle", [x, y], &label)));
    }
    for (index, (row, reading)) in rows.iter().zip(&readings).enumerate() {
        let Some(reading) = reading else { continue };
        let colour = match metric {
            _ if !reading.is_significant => None,
            Metric::Elo if reading.value > 0.0 => BETTER,
            Metric::Elo => WORSE,
            _ => PLAIN,
        };
        let tip = format!("{}: {}", row.variant.label(), typeset(&reading.text));
        svg += &coloured(colour, &tip, &scale.mark(reading, middle_of(index)));
    }
    svg
}

fn figures(findings: &Findings, rows: &[&Row], metric: Metric, right: f64) -> String {
    let figure = |(index, row): (usize, &&Row)| {
        let figure = findings.figure(row, metric);
        let figure = if figure == "-" { "capped" } else { &figure };
        text("faint end", [right, middle_of(index) + 4.0], &typeset(figure))
    };
    rows.iter().enumerate().map(figure).collect()
}

fn legend(findings: &Findings, y: f64) -> String {
    let entries = [
        (WORSE, "weaker in games"),
        (BETTER, "stronger in games"),
        (PLAIN, "a change in time, nodes or speed"),
        (None, "not significant (n.s.)"),
    ];
    let entries = entries.into_iter().skip(if findings.games.is_some() { 0 } else { 2 });
    let (mut svg, mut x) = (String::new(), MARGIN + 4.0);
    for (colour, meaning) in entries {
        svg += &coloured(colour, meaning, &dot([x, y], colour.is_none()));
        svg += &text("faint", [x + 10.0, y + 4.0], meaning);
        x += width_of(meaning) + 24.0;
    }
    svg
}
