//! Error bars and columns.

use super::axis::Axis;
use super::{Html, each, escape, wrappable};

pub struct Interval {
    pub label: String,
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// The figure, as it is written beside the bar.
    pub text: String,
}

/// One error bar a row, coloured if it clears zero.
pub fn intervals(axis_label: &str, rows: &[Interval]) -> Html {
    let ends = rows.iter().flat_map(|row| [row.low, row.high]);
    let axis = Axis::over(ends.chain([0.0]), false, 0.12);
    let ticks = axis.ticks(0.0);
    let grid = each(&ticks, |&(value, _)| {
        let (x, class) = (axis.place(value), if value == 0.0 { "zero" } else { "grid" });
        format!("<line class=\"{class}\" x1=\"{x}%\" x2=\"{x}%\" y2=\"100%\"/>")
    });
    let rows = each(rows, |row| {
        let tone = match (row.low > 0.0, row.high < 0.0) {
            (true, _) => "good",
            (_, true) => "bad",
            _ => "plain",
        };
        let [x, low, high] = [row.value, row.low, row.high].map(|value| axis.place(value));
        let (name, label, text) = (wrappable(&row.label), escape(&row.label), escape(&row.text));
        format!(
            "<span>{name}</span><div><svg role=\"img\" aria-label=\"{label}: {text}\">{grid}\
             <g class=\"{tone}\"><line class=\"span\" x1=\"{low}%\" x2=\"{high}%\" y1=\"50%\" \
             y2=\"50%\"/><circle cx=\"{x}%\" cy=\"50%\" r=\"6\"/></g></svg></div><b>{text}</b>\n"
        )
    });
    let scale = each(&ticks, |(value, label)| {
        format!("<text x=\"{}%\" y=\"16\">{label}</text>", axis.place(*value))
    });
    Html(format!(
        "<div class=\"intervals\">\n{rows}<svg class=\"scale\">{scale}\
         <text x=\"50%\" y=\"36\">{}</text></svg></div>",
        escape(axis_label)
    ))
}

pub struct Bar {
    pub label: String,
    pub value: f64,
    /// The figure, as it is written above the column.
    pub text: String,
}

/// Columns that rise from zero, for outcomes in order from bad to good.
pub fn bars(bars: &[Bar]) -> Html {
    const TOP: f64 = 24.0;
    const BASE: f64 = 174.0;
    let tallest = bars.iter().fold(f64::MIN_POSITIVE, |tallest, bar| bar.value.max(tallest));
    let slot = 100.0 / bars.len() as f64;
    let columns = each(bars.iter().enumerate(), |(index, bar)| {
        let tone = ["bad", "plain", "good"][((2 * index + 1).cmp(&bars.len()) as i8 + 1) as usize];
        let (middle, height) = (slot * (index as f64 + 0.5), (BASE - TOP) * bar.value / tallest);
        let (left, width, top) = (middle - 0.3 * slot, 0.6 * slot, BASE - height);
        format!(
            "<rect class=\"{tone}\" x=\"{left:.2}%\" y=\"{top:.1}\" width=\"{width:.2}%\" \
             height=\"{height:.1}\" rx=\"2\"/>\
             <text class=\"figure\" x=\"{middle:.2}%\" y=\"{top:.1}\" dy=\"-7\">{}</text>\
             <text x=\"{middle:.2}%\" y=\"{BASE}\" dy=\"18\">{}</text>\n",
            escape(&bar.text),
            escape(&bar.label)
        )
    });
    Html(format!(
        "<svg class=\"bars\">\n{columns}\
         <line class=\"zero\" x2=\"100%\" y1=\"{BASE}\" y2=\"{BASE}\"/></svg>"
    ))
}
