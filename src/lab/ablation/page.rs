//! Findings as one self-contained HTML page.

use super::findings::{Findings, Metric, Reading, Row};
use super::{plot, text, variants};
use crate::lab::html::{self, Html, Page, Plot, Point, Series, Tile};

pub fn page(findings: &Findings) -> String {
    let mut page = Page::new(&plot::title(findings), &text::method(findings).join(" "));
    page.add(html::tiles(&tiles(findings)));
    if let Some(axis) = findings.axes.first() {
        for &metric in findings.metrics() {
            let heading = format!("{} by {}", metric.title(), axis.key.name);
            page.section(&heading, "", html::curves(&curves(findings, metric)));
        }
    }
    page.section("Every variant", "Bars are 95% intervals.", Html::image(plot::untitled(findings)));
    if let Some(grid) = text::grid(findings) {
        page.section("Grid", "", html::table(&compact(&grid.rows), 1));
    }
    // Beside the figures, the notes would not fit.
    let mut rows = text::table(findings).rows;
    let note = |row: &mut Vec<String>| {
        row.pop().filter(|note| !note.is_empty()).map(|note| vec![row[0].clone(), note])
    };
    let notes: Vec<_> = rows.iter_mut().filter_map(note).collect();
    page.section("Figures", &text::legend(findings).join(" "), html::table(&compact(&rows), 1));
    if notes.len() > 1 {
        page.section("Notes", "", html::table(&notes, 2));
    }
    page.finish()
}

/// With no cell wider than it need be, and none broken over lines.
fn compact(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    let cell =
        |cell: &String| text::typeset(cell).replace(" off", "\u{a0}off").replace(" on", "\u{a0}on");
    rows.iter().map(|row| row.iter().map(cell).collect()).collect()
}

/// The extremes, where they stand clear of the noise, and how many variants do not.
fn tiles(findings: &Findings) -> Vec<Tile> {
    let metric = findings.metrics()[0];
    let read = |row| Some((row, findings.read(row, metric)?));
    let (mut clear, unclear): (Vec<(&Row, Reading)>, Vec<_>) =
        findings.rows.iter().filter_map(read).partition(|(_, reading)| !reading.is_noise());
    clear.sort_by(|left, right| metric.merit(&left.1).total_cmp(&metric.merit(&right.1)));
    let extreme = |label: &str, (row, reading): &(&Row, Reading)| Tile {
        label: format!("{label}: {}", metric.title()),
        value: text::typeset(&reading.text),
        note: row.variant.label(),
    };
    let worst = clear.first().filter(|(_, reading)| metric.merit(reading) < 0.0);
    let best = clear.last().filter(|(_, reading)| metric.merit(reading) > 0.0);
    let capped = findings.rows.iter().filter(|row| row.pass.capped).count();
    let count = Tile {
        label: "Variants".into(),
        value: findings.rows.len().to_string(),
        note: format!("{} inside the noise, {capped} capped", unclear.len()),
    };
    let extremes = [worst.map(|it| extreme("Worst", it)), best.map(|it| extreme("Best", it))];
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
