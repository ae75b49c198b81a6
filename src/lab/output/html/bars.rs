//! A bar chart.

use super::{Html, each, escape};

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
        let middle = slot * (index as f64 + 0.5);
        let height = (BASE - TOP) * bar.value / tallest;
        let left = middle - 0.3 * slot;
        let width = 0.6 * slot;
        let top = BASE - height;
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
