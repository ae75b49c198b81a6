use super::axis::Axis;
use super::*;
use crate::lab::output::{Document, Form, Table};

const HOSTILE: &str = "</svg><script>\"'&\u{1b}";

fn labels(values: [f64; 2], logarithmic: bool) -> String {
    let ticks = Axis::over(values, logarithmic, 0.0).ticks(0.0);
    ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
}

#[test]
fn ticks_are_round() {
    assert_eq!(labels([-2.94, 2.94], false), "−2 −1 0 1 2");
    assert_eq!(labels([0.0, 0.35], false), "0 0.05 0.1 0.15 0.2 0.25 0.3");
    assert_eq!(labels([0.0, 21_000.0], false), "0 5k 10k 15k 20k");
    assert_eq!(labels([50.0, 3e6], true), "100 1000 10k 100k 1M");
    assert_eq!(labels([15.0, 600.0], true), "20 50 100 200 500");
    assert_eq!(labels([5.0, 5.0], false), "4 4.5 5 5.5 6");
}

#[test]
fn text_stays_text_and_places_stay_finite() {
    let text = || HOSTILE.to_string();
    let mut page = Document::titled(HOSTILE, HOSTILE);
    page.warning(HOSTILE);
    page.figure(tiles(&[Tile { label: text(), value: text(), note: text() }]));
    page.section(HOSTILE, HOSTILE).table(Table::new([HOSTILE; 2]).with_rows([[HOSTILE; 2]]));
    page.figure(bars(&[Bar { label: text(), value: 0.0, text: text() }]));
    let forest = Forest::of_elo([(text(), Interval::around(0.0, 0.0, text()))]);
    page.figure(forest.html()).figure(Html(forest.svg(HOSTILE, HOSTILE)));
    let series = |y| Series { name: text(), points: vec![Point { x: 0.0, y, range: None }] };
    page.figure(curves(&Plot {
        x_label: text(),
        y_label: text(),
        log_y: true,
        x_names: vec![text()],
        rules: vec![(0.0, text())],
        series: vec![series(-1.0), series(f64::NAN)],
    }));
    page.figure(curves(&Plot::default()));
    let page = page.render(Form::Html);
    assert!(page.contains("&lt;/svg&gt;&lt;script&gt;&quot;&#39;&amp;\u{fffd}"));
    for unwanted in ["<script", "\"'", "\u{1b}", "NaN", "inf"] {
        assert!(!page.contains(unwanted), "{unwanted}");
    }
}

#[test]
fn two_huge_rows_leave_the_scale_to_the_others() {
    let row = |elo: f64| (format!("{elo}"), Interval::around(elo, 5.0, String::new()));
    let plot = |elos: [f64; 6]| Forest::of_elo(elos.map(row)).svg("", "");
    let squeezed = plot([-500.0, -400.0, -30.0, -20.0, -5.0, 10.0]);
    assert!(squeezed.contains(">−40<") && squeezed.matches("<path class=\"dot\"").count() == 2);
    assert!(!plot([-500.0, -400.0, -300.0, -200.0, -5.0, 10.0]).contains("<path class=\"dot\""));
}

#[test]
fn one_huge_row_leaves_the_scale_to_a_crowd_of_doubtful_ones() {
    let row = |elo: f64| (String::new(), Interval::around(elo, 40.0, String::new()));
    let is_cut_off = |others: usize| {
        let rows = [-500.0].into_iter().chain(vec![10.0; others]).map(row);
        Forest::of_elo(rows).svg("", "").contains("<path class=\"dot\"")
    };
    assert_eq!([3, 20].map(is_cut_off), [false, true]);
}
