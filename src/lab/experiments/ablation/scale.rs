//! The parts of the plot: an axis for a metric, a point with its error bar, the frame.

use std::f64::consts::LN_2;

use super::findings::{Metric, Reading};
use crate::lab::output::html::{Axis, escape};
use crate::lab::output::text::tidy;

/// Beyond this, a result says "hopeless" and no more, and would squeeze the others together.
const ELO_LIMIT: f64 = 600.0;
const MOST_TICKS: f64 = 4.0;

const SHAPES: &str = "\
.ablation{font:12px system-ui,sans-serif}.ablation .faint{font-size:11px}\
.ablation .title{font-weight:600;font-size:13px}.ablation .end{text-anchor:end}\
.ablation .middle{text-anchor:middle}.ablation .bar{stroke:currentColor;stroke-width:1.5;fill:none}\
.ablation .dot{stroke:currentColor;stroke-width:1.5;fill:currentColor}";

const LIGHT: [&str; 7] = ["#fff", "#f3f5f7", "#1f2328", "#656d76", "#d8dee4", "#0b6bcb", "#cf5300"];
const DARK: [&str; 7] =
    ["#0d1117", "#171d26", "#e6edf3", "#939da8", "#30363d", "#5cadff", "#ff9a4d"];

/// An image may stand alone, and programs other than browsers paint CSS variables black.
fn colours([paper, stripe, ink, faint, rule, better, worse]: [&str; 7]) -> String {
    format!(
        ".ablation{{color:{faint}}}.ablation text{{fill:{ink}}}.ablation .faint{{fill:{faint}}}\
         .ablation .paper,.ablation .dot.hollow{{fill:{paper}}}.ablation .stripe{{fill:{stripe}}}\
         .ablation .rule{{stroke:{rule}}}.ablation .zero{{stroke:{faint}}}\
         .ablation .better{{color:{better}}}.ablation .worse{{color:{worse}}}\
         .ablation .plain{{color:{ink}}}"
    )
}

pub fn image(title: &str, width: f64, height: f64, body: &str) -> String {
    let (light, dark) = (colours(LIGHT), colours(DARK));
    let style = format!("{SHAPES}{light}@media(prefers-color-scheme:dark){{{dark}}}");
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"ablation\" role=\"img\" aria-label=\"{}\" \
         width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\">\n\
         <style>{style}</style>\n<rect class=\"paper\" width=\"100%\" height=\"100%\" rx=\"6\"/>\n{body}</svg>\n",
        escape(title)
    )
}

pub fn text(class: &str, [x, y]: [f64; 2], text: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{}</text>\n", escape(text))
}

pub fn line(class: &str, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) -> String {
    format!("<path class=\"{class}\" d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\"/>\n")
}

pub fn dot([x, y]: [f64; 2], hollow: bool) -> String {
    let class = if hollow { "dot hollow" } else { "dot" };
    format!("<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.2\"/>\n")
}

/// Without a colour, grey.
pub fn coloured(colour: Option<&str>, tip: &str, body: &str) -> String {
    let class = colour.map(|colour| format!(" class=\"{colour}\"")).unwrap_or_default();
    format!("<g{class}><title>{}</title>{body}</g>\n", escape(tip))
}

/// About the width of a text, which only a browser knows exactly.
pub fn width_of(text: &str) -> f64 {
    6.9 * text.chars().count() as f64
}

/// Maps a metric's readings to a stretch of pixels. Zero is always in view.
pub struct Scale {
    metric: Metric,
    range: [f64; 2],
    pixels: [f64; 2],
}

impl Scale {
    pub fn new<'a>(
        metric: Metric,
        readings: impl Iterator<Item = &'a Reading>,
        pixels: [f64; 2],
    ) -> Self {
        let (least, limit) =
            if metric == Metric::Elo { (5.0, ELO_LIMIT) } else { (0.01, f64::MAX) };
        let widen = |[low, high]: [f64; 2], it: &Reading| [low.min(it.low), high.max(it.high)];
        let [low, high] = readings.fold([-least, least], widen).map(|end| end.clamp(-limit, limit));
        let margin = (high - low) * 0.04;
        Self { metric, range: [low - margin, high + margin], pixels }
    }

    pub fn pixel(&self, value: f64) -> f64 {
        let ([low, high], [start, end]) = (self.range, self.pixels);
        start + (end - start) * ((value - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// Round values and their labels: Elo, percentages, or for wide ratios powers of two.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let [low, high] = self.range;
        let signed = |value: f64, unit| match tidy(value, 2) {
            0.0 => "0".to_owned(),
            value => format!("{value:+}{unit}"),
        };
        if self.metric == Metric::Elo {
            round_values(low, high, 0.0).map(|elo| (elo, signed(elo, ""))).collect()
        } else if high - low > 2.0 * LN_2 {
            let label = |power: f64| match power {
                ..0.0 => format!("1/{}", (-power).exp2()),
                _ => format!("{}×", power.exp2()),
            };
            round_values(low / LN_2, high / LN_2, 1.0)
                .map(|power| (power * LN_2, label(power)))
                .collect()
        } else {
            let percents = round_values(100.0 * low.exp_m1(), 100.0 * high.exp_m1(), 0.0);
            percents.map(|percent| ((percent / 100.0).ln_1p(), signed(percent, "%"))).collect()
        }
    }

    /// A reading as a point with its error bar, or an arrowhead if it lies further out.
    pub fn mark(&self, reading: &Reading, y: f64) -> String {
        let [low, x, high] = [reading.low, reading.value, reading.high].map(|it| self.pixel(it));
        let bar = line("bar", [low, y], [high, y]);
        if !reading.is_lower_bound && (self.range[0]..=self.range[1]).contains(&reading.value) {
            return bar + &dot([x, y], !reading.is_significant);
        }
        let back = -6.0 * reading.value.signum();
        format!("{bar}<path class=\"dot\" d=\"M{x:.1} {y:.1}l{back} 3.5v-7z\"/>\n")
    }
}

fn round_values(low: f64, high: f64, least_step: f64) -> impl Iterator<Item = f64> {
    let least_step = least_step.max((high - low) / MOST_TICKS);
    Axis::over([low, high], false, 0.0).ticks(least_step).into_iter().map(|(value, _)| value)
}
