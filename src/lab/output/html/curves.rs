//! Lines over two axes.

use super::axis::Axis;
use super::{Html, each, escape};

/// How many colours the style sheet has for series. Later ones are dashed.
const COLOURS: usize = 6;
/// A longer series has a dot on its last point only.
const MAX_DOTS: usize = 32;

pub struct Point {
    pub x: f64,
    pub y: f64,
    /// The ends of an error bar.
    pub range: Option<(f64, f64)>,
}

pub struct Series {
    pub name: String,
    pub points: Vec<Point>,
}

#[derive(Default)]
pub struct Plot {
    pub x_label: String,
    pub y_label: String,
    pub log_y: bool,
    /// If there are any, x = 0, 1, 2 and so on are these categories.
    pub x_names: Vec<String>,
    /// Horizontal lines, with their labels.
    pub rules: Vec<(f64, String)>,
    pub series: Vec<Series>,
}

struct Frame {
    x: Axis,
    y: Axis,
}

pub fn curves(plot: &Plot) -> Html {
    let frame = Frame::around(plot);
    let rules = each(&plot.rules, |(value, label)| frame.rule(*value, label));
    let lines = each(plot.series.iter().enumerate(), |(index, series)| {
        // Series stand side by side within a category, so that their error bars do not cover each other.
        let from_middle = index as f64 - (plot.series.len() - 1) as f64 / 2.0;
        let room = if plot.x_names.is_empty() { 0.0 } else { 0.4 / plot.series.len() as f64 };
        let line = frame.line(&series.points, from_middle * room);
        format!("<g class=\"{}\">{line}</g>\n", look(index))
    });
    let needs_names = plot.series.len() > 1 || !plot.x_names.is_empty();
    let named = plot.series.iter().enumerate().filter(|_| needs_names);
    let legend = each(named, |(index, series)| {
        format!("<span><i class=\"{}\"></i>{}</span>", look(index), escape(&series.name))
    });
    let x_label = escape(&plot.x_label);
    let y_label = escape(&plot.y_label);
    Html(format!(
        "<div class=\"legend\">{legend}</div><div class=\"plot\">\
         <svg role=\"img\" aria-label=\"{y_label} by {x_label}\">{}\n{rules}{lines}\
         <text class=\"start\" x=\"-44\" y=\"-14\">{y_label}</text>\
         <text x=\"50%\" y=\"100%\" dy=\"44\">{x_label}</text></svg></div>",
        frame.scales(plot)
    ))
}

fn look(series: usize) -> String {
    format!("series{}{}", series % COLOURS, if series >= COLOURS { " dashed" } else { "" })
}

fn points(plot: &Plot) -> impl Iterator<Item = &Point> {
    plot.series.iter().flat_map(|series| &series.points)
}

impl Frame {
    fn around(plot: &Plot) -> Self {
        let heights = points(plot).flat_map(|point| {
            let (low, high) = point.range.unwrap_or((point.y, point.y));
            [point.y, low, high]
        });
        let x = match plot.x_names.len() {
            0 => Axis::over(points(plot).map(|point| point.x), false, 0.01),
            names => Axis::over([-0.5, names as f64 - 0.5], false, 0.0),
        };
        let rules = plot.rules.iter().map(|&(value, _)| value);
        // An error bar is read against zero.
        let zero = points(plot).any(|point| point.range.is_some() && !plot.log_y).then_some(0.0);
        Self { x, y: Axis::over(heights.chain(rules).chain(zero), plot.log_y, 0.08) }
    }

    /// How far down a value lies.
    fn depth(&self, value: f64) -> String {
        format!("{:.2}", 100.0 - self.y.place(value))
    }

    fn across(&self, class: &str, value: f64) -> String {
        let y = self.depth(value);
        format!("<line class=\"{class}\" x2=\"100%\" y1=\"{y}%\" y2=\"{y}%\"/>")
    }

    fn scales(&self, plot: &Plot) -> String {
        let whole = points(plot).all(|point| point.x.fract() == 0.0);
        let x_ticks = match plot.x_names.as_slice() {
            [] => self.x.ticks(if whole { 1.0 } else { 0.0 }),
            names => (0..).map(f64::from).zip(names.iter().cloned()).collect(),
        };
        let below = each(x_ticks, |(value, label)| {
            let x = self.x.place(value);
            // On a phone, a name has no room beside it for its part in brackets.
            let label = escape(&label).replacen(" (", "\n(", 1);
            each((0..).zip(label.lines()), |(row, words): (i32, _)| {
                format!("<text x=\"{x}%\" y=\"100%\" dy=\"{}\">{words}</text>", 16 + 13 * row)
            })
        });
        let beside = each(self.y.ticks(0.0), |(value, label)| {
            let line = self.across(if value == 0.0 { "zero" } else { "grid" }, value);
            let y = self.depth(value);
            format!("{line}<text class=\"end\" x=\"-8\" y=\"{y}%\" dy=\"4\">{label}</text>")
        });
        below + &beside
    }

    fn rule(&self, value: f64, label: &str) -> String {
        let line = self.across("rule", value);
        let y = self.depth(value);
        let label = escape(label);
        format!("{line}<text class=\"start figure\" x=\"6\" y=\"{y}%\" dy=\"-6\">{label}</text>\n")
    }

    fn line(&self, points: &[Point], shift: f64) -> String {
        let corners = each(points, |point| {
            format!("{},{} ", self.x.place(point.x + shift), self.depth(point.y))
        });
        let dotted = if points.len() > MAX_DOTS { &points[points.len() - 1..] } else { points };
        let dots = each(dotted, |point| {
            let x = self.x.place(point.x + shift);
            let bar = each(point.range, |(low, high)| {
                let low = self.depth(low);
                let high = self.depth(high);
                format!(
                    "<line class=\"span\" x1=\"{x}%\" x2=\"{x}%\" y1=\"{low}%\" y2=\"{high}%\"/>"
                )
            });
            format!("{bar}<circle cx=\"{x}%\" cy=\"{}%\" r=\"4\"/>", self.depth(point.y))
        });
        // A polyline takes no percentages, so it lies in a stretched square of its own.
        format!(
            "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">\
             <polyline points=\"{corners}\"/></svg>{dots}"
        )
    }
}
