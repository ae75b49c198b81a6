//! Findings as one self-contained HTML page.

use super::findings::{Findings, Metric, Reading, Row};
use super::text::{self, typeset};
use super::{plot, variants};
use crate::lab::output::html::{self, Html, Plot, Point, Series, Tile};
use crate::lab::output::{Document, Form, Table};

pub fn document(findings: &Findings) -> Document {
    let mut document = Document::titled(&plot::title(findings), &text::method(findings).join(" "));
    document.only(&[Form::Text], |prose| text::add_prose(prose, findings, str::to_owned, "~"));
    document.only(&[Form::Markdown], |prose| text::add_prose(prose, findings, typeset, "n.s."));
    document.only(&[Form::Html], |page| add_page(page, findings));
    document.csv_table(text::table(findings, str::to_owned, true));
    document
}

fn add_page(page: &mut Document, findings: &Findings) {
    page.figure(html::tiles(&tiles(findings)));
    text::warnings(findings).iter().for_each(|warning| _ = page.warning(warning));
    if let Some(axis) = findings.axes.first() {
        for &metric in findings.metrics() {
            let heading = format!("{} by {}", metric.title(), axis.key.name);
            page.section(&heading, "").figure(html::curves(&curves(findings, metric)));
        }
    }
    page.section("Every variant", "Bars are 95% intervals.")
        .figure(Html::image(plot::untitled(findings)));
    if let Some(grid) = text::grid(findings, typeset) {
        page.section("Grid", "").table(grid);
    }
    // Beside the figures, the notes would not fit.
    let figures = text::table(findings, typeset, false);
    page.section("Figures", &text::legend(findings, "n.s.").join(" ")).table(figures);
    let note = |row: &Row| vec![row.variant.label(), findings.notes(row).join("; ")];
    let mut notes = vec![vec!["Variant".into(), "Notes".into()]];
    notes.extend(findings.sorted().into_iter().map(note).filter(|cells| !cells[1].is_empty()));
    if notes.len() > 1 {
        page.section("Notes", "")
            .table(Table::new(&notes[0]).text_columns(0..2).with_rows(&notes[1..]));
    }
}

/// The extremes, where they stand clear of the noise, and how many variants do.
fn tiles(findings: &Findings) -> Vec<Tile> {
    let metric = findings.metrics()[0];
    let read = |row| Some((row, findings.read(row, metric)?));
    let mut clear: Vec<(&Row, Reading)> =
        findings.rows.iter().filter_map(read).filter(|(_, it)| it.is_significant).collect();
    clear.sort_by(|left, right| metric.merit(&left.1).total_cmp(&metric.merit(&right.1)));
    let extreme = |label: &str, (row, reading): &(&Row, Reading)| Tile {
        label: format!("{label}: {}", metric.title()),
        value: typeset(&reading.text),
        note: row.variant.label(),
    };
    let worst = clear.first().filter(|(_, reading)| metric.merit(reading) < 0.0);
    let best = clear.last().filter(|(_, reading)| metric.merit(reading) > 0.0);
    let capped = findings.rows.iter().filter(|row| row.pass.capped).count();
    let count = Tile {
        label: "Variants".into(),
        value: findings.rows.len().to_string(),
        note: format!("{} significant, {capped} capped", clear.len()),
    };
    let [low, high] =
        if metric == Metric::Elo { ["Weakest", "Strongest"] } else { ["Slowest", "Fastest"] };
    let extremes = [worst.map(|it| extreme(low, it)), best.map(|it| extreme(high, it))];
    [count].into_iter().chain(extremes.into_iter().flatten()).collect()
}

/// The first key along the bottom, and a curve for each setting of the others.
fn curves(findings: &Findings, metric: Metric) -> Plot {
    let axis = &findings.axes[0];
    let count = findings.rows.len() / axis.values.len();
    let shown = |value: f64| if metric == Metric::Elo { value } else { 100.0 * value.exp_m1() };
    let point = |(index, row): (usize, &Row)| {
        let reading = findings.read(row, metric).filter(|reading| !reading.is_lower_bound)?;
        let range = Some((shown(reading.low), shown(reading.high)));
        Some(Point { x: index as f64, y: shown(reading.value), range })
    };
    let series = |first: usize| Series {
        name: variants::label(&findings.rows[first].variant.overrides[1..]),
        points: findings.rows[first..]
            .iter()
            .step_by(count)
            .enumerate()
            .filter_map(point)
            .collect(),
    };
    Plot {
        x_label: axis.key.name.into(),
        y_label: if metric == Metric::Elo { "Elo" } else { "Change, %" }.into(),
        x_names: axis.values.clone(),
        rules: vec![(0.0, "base".into())],
        series: (0..count).map(series).collect(),
        ..Plot::default()
    }
}
