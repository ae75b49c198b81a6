//! A survey's findings as a page, and its sorted plot as an image.

use super::findings::{Findings, Level};
use super::model::Effect;
use super::plan::Role;
use super::text::{self, LEGEND};
use crate::lab::experiments::ablation::scale::{
    coloured, dot, image, line, text as label, width_of,
};
use crate::lab::output::html::{self, Axis, Html, Plot, Point, Series};
use crate::lab::output::{Document, Form};

/// As many as the style sheet has colours.
const CURVES_PER_PLOT: usize = 6;
const MARGIN: f64 = 14.0;
const TOP: f64 = 74.0;
const ROW: f64 = 20.0;
const PANEL: f64 = 460.0;
const FIGURES: f64 = 110.0;

fn title(findings: &Findings) -> String {
    format!("What each change is worth to {}", findings.plan.player)
}

pub fn document(findings: &Findings) -> Document {
    let mut page = Document::titled(&title(findings), &text::method(findings));
    page.only(&[Form::Text, Form::Markdown], |prose| _ = prose.sentence(text::method(findings)));
    page.section("Sorted by Elo", "").figure(Html::image(plot(findings)));
    page.section("Every row", "").main_table(text::rows(findings));
    let matters = |&row: &usize| findings.levels.iter().any(|it| it.figures[row].is_discovery);
    let marked: Vec<usize> = findings.sorted().into_iter().filter(matters).collect();
    for rows in marked.chunks(CURVES_PER_PLOT).filter(|_| findings.levels.len() > 1) {
        let caption = "Rows that differ from zero at some limit.";
        page.section("Worth by depth", caption).figure(by_depth(findings, rows));
    }
    for (heading, caption, table) in text::further_tables(findings) {
        page.section(heading, caption).table(table);
    }
    let figures = &findings.main().figures;
    for curve in findings.curves(findings.main()) {
        if curve.best.is_some() || curve.points.iter().any(|&(_, row)| figures[row].is_discovery) {
            let tried =
                curve.points.iter().filter_map(|&(x, row)| point(x.into(), figures[row].effect));
            let base = Point { x: curve.value.into(), y: 0.0, range: None };
            let mut points: Vec<Point> = tried.chain([base]).collect();
            points.sort_by(|left, right| left.x.total_cmp(&right.x));
            let series = vec![Series { name: curve.key.to_owned(), points }];
            let plot = Plot { x_label: curve.key.to_owned(), series, ..elo_plot() };
            page.section(curve.key, "Elo against the present value.").figure(html::curves(&plot));
        }
    }
    page.conclusion(text::conclusion(findings))
        .sentences([LEGEND.to_owned(), text::distance(findings)]);
    findings.warnings.iter().for_each(|warning| _ = page.warning(&warning.sentence));
    page
}

fn elo_plot() -> Plot {
    Plot { y_label: "Elo".to_owned(), ..Plot::default() }
}

fn point(x: f64, effect: Result<Effect, &str>) -> Option<Point> {
    effect.ok().map(|Effect { elo, error }| Point {
        x,
        y: elo,
        range: Some((elo - error, elo + error)),
    })
}

fn by_depth(findings: &Findings, rows: &[usize]) -> Html {
    let series = |&row: &usize| {
        let levels = (0..).map(f64::from).zip(&findings.levels);
        let points = levels.filter_map(|(x, level)| point(x, level.figures[row].effect)).collect();
        Series { name: findings.plan.rows[row].name.clone(), points }
    };
    let name = |level: &Level| format!("{} (depth {:.0})", level.nodes, level.depth);
    html::curves(&Plot {
        x_label: "Nodes a move".to_owned(),
        x_names: findings.levels.iter().map(name).collect(),
        series: rows.iter().map(series).collect(),
        ..elo_plot()
    })
}

/// An SVG image that can stand alone.
pub fn plot(findings: &Findings) -> String {
    let (level, plan) = (findings.main(), &findings.plan);
    let shown = findings.sorted().into_iter().filter(|&row| plan.rows[row].role != Role::Yardstick);
    let rows: Vec<_> =
        shown.filter_map(|row| Some((row, level.figures[row].effect.ok()?))).collect();
    let names_end =
        MARGIN + rows.iter().map(|&(row, _)| width_of(&plan.rows[row].name)).fold(60.0, f64::max);
    let ends = rows.iter().flat_map(|(_, it)| [it.elo - it.error, it.elo + it.error]);
    let axis = Axis::over(ends.chain([0.0]), false, 0.02);
    let pixel = |elo: f64| names_end + MARGIN + PANEL * axis.place(elo) / 100.0;
    let (width, bottom) =
        (names_end + PANEL + FIGURES + 2.0 * MARGIN, TOP + ROW * rows.len() as f64);

    let method = format!(
        "Elo in {} games at {} nodes a move, with 95% intervals. Hollow dots may be chance.",
        level.games, level.nodes
    );
    let mut svg =
        label("title", [MARGIN, 24.0], &title(findings)) + &label("faint", [MARGIN, 42.0], &method);
    for y in (0..rows.len()).step_by(2).map(|place| TOP + ROW * place as f64) {
        svg += &format!("<rect class=\"stripe\" y=\"{y}\" width=\"100%\" height=\"{ROW}\"/>\n");
    }
    for (elo, tick) in axis.ticks(0.0) {
        let x = pixel(elo);
        svg += &line(if elo == 0.0 { "zero" } else { "rule" }, [x, TOP], [x, bottom]);
        svg.extend([TOP - 6.0, bottom + 14.0].map(|y| label("faint middle", [x, y], &tick)));
    }
    for (place, &(row, effect)) in rows.iter().enumerate() {
        let (name, y) = (&plan.rows[row].name, TOP + ROW * (place as f64 + 0.5));
        let (Effect { elo, error }, is_marked) = (effect, level.figures[row].is_discovery);
        let figure = text::with_error(effect).replace("+/-", "±").replace('-', "\u{2212}");
        let mark = line("bar", [pixel(elo - error), y], [pixel(elo + error), y])
            + &dot([pixel(elo), y], !is_marked);
        let colour = is_marked.then_some(if elo > 0.0 { "better" } else { "worse" });
        svg += &label("end", [names_end, y + 4.0], name);
        svg += &coloured(colour, &format!("{name}: {figure}"), &mark);
        svg += &label("faint end", [width - MARGIN, y + 4.0], &figure);
    }
    image(&title(findings), width, bottom + 28.0, &svg)
}
