//! A forest plot: a row for each subject, with a point and its 95% interval in each of a few panels.

use std::f64::consts::LN_2;

use super::axis::Axis;
use super::{Html, each, escape};
use crate::lab::output::text::{tidy, typeset};

const MARGIN: f64 = 14.0;
const LINE: f64 = 18.0;
const GAP: f64 = 30.0;
/// The least distance between two ticks.
const TICK_ROOM: f64 = 42.0;
/// The width of the drawing for a phone.
const NARROW: f64 = 330.0;
/// A longer label would shrink the whole drawing. Its dot's tip has all of it.
const LABEL_CHARS: usize = 56;
const NARROW_LABEL_CHARS: usize = 44;
/// An Elo beyond this says "hopeless" and no more, and would squeeze the others together.
const ELO_LIMIT: f64 = 600.0;
/// So many rows deserve the scale, even if none of them is significant.
const CROWD: usize = 10;

const SHAPES: &str = "\
.ablation{font:12px system-ui,sans-serif}.ablation .faint{font-size:11px}\
.ablation .title{font-weight:600;font-size:13px}.ablation .end{text-anchor:end}\
.ablation .middle{text-anchor:middle}.ablation .bar{stroke:currentColor;stroke-width:1.5;fill:none}\
.ablation .dot{stroke:currentColor;stroke-width:1.5;fill:currentColor}";
const LIGHT: [&str; 7] = ["#fff", "#f3f5f7", "#1f2328", "#656d76", "#d8dee4", "#0b6bcb", "#cf5300"];
const DARK: [&str; 7] =
    ["#1b1f25", "#232932", "#e6edf3", "#939da8", "#363d46", "#5cadff", "#ff9a4d"];

#[derive(Clone, Debug)]
pub struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub is_significant: bool,
    /// Whether the true value lies somewhere further from zero.
    pub is_bound: bool,
    pub text: String,
}

impl Interval {
    /// An interval that is significant if it clears zero.
    pub fn new(value: f64, [low, high]: [f64; 2], text: String) -> Self {
        Self { value, low, high, is_significant: low > 0.0 || high < 0.0, is_bound: false, text }
    }

    pub fn around(value: f64, error: f64, text: String) -> Self {
        Self::new(value, [value - error, value + error], text)
    }
}

pub struct Panel {
    pub title: &'static str,
    /// Whether the values are Elo, and not logarithms of ratios. Only Elo tells better from worse,
    /// so only Elo is coloured.
    pub is_elo: bool,
    /// For each row, its interval or a few words on why it has none.
    pub intervals: Vec<Result<Interval, String>>,
}

pub struct Forest {
    pub labels: Vec<String>,
    /// The first panel has its figures written beside it.
    pub panels: Vec<Panel>,
    /// Doubts about each row, which are written after the panels.
    pub remarks: Vec<String>,
}

impl Forest {
    pub fn of_elo(rows: impl IntoIterator<Item = (String, Interval)>) -> Self {
        let (labels, intervals) = rows.into_iter().map(|(label, elo)| (label, Ok(elo))).unzip();
        let panels = vec![Panel { title: "Elo", is_elo: true, intervals }];
        Self { labels, panels, remarks: Vec::new() }
    }

    /// How to read the plot.
    pub fn legend(&self) -> String {
        let has_elo = self.panels[0].is_elo;
        let colours = if has_elo { " Blue is stronger in games, and orange weaker." } else { "" };
        format!(
            "Bars are 95% intervals. A hollow dot is not significant, and a triangle lies further out.{colours}"
        )
    }

    /// The plot for a page, whose style sheet shows the drawing that fits.
    pub fn html(&self) -> Html {
        let drawings = each([false, true], |is_narrow| self.draw(&[], is_narrow));
        Html(format!("<div class=\"forest\">{drawings}</div>"))
    }

    /// An image that stands alone.
    pub fn svg(&self, title: &str, method: &str) -> String {
        let legend = self.legend();
        self.draw(
            &Vec::from_iter([title].into_iter().chain(method.lines()).chain([&legend[..]])),
            false,
        )
    }

    /// A narrow drawing has only the first panel, with each label above its bar.
    fn draw(&self, heading: &[&str], is_narrow: bool) -> String {
        let first = &self.panels[0];
        let figures = Vec::from_iter(first.intervals.iter().map(|interval| match interval {
            Ok(interval) => typeset(&interval.text).replace('-', "\u{2212}"),
            Err(why) => why.clone(),
        }));
        let row_height = if is_narrow { 36.0 } else { 20.0 };
        let top = LINE * heading.len() as f64 + 50.0;
        let bottom = top + row_height * self.labels.len() as f64;
        let middle = |row: usize| top + row_height * (row + 1) as f64 - 10.0;
        let column = |class: &str, x: f64, rise: f64, texts: &[String]| {
            each(texts.iter().enumerate(), |(row, words)| text(class, x, middle(row) - rise, words))
        };
        let mut body = each((0..self.labels.len()).step_by(2), |row| {
            let y = top + row_height * row as f64;
            format!("<rect class=\"stripe\" y=\"{y}\" width=\"100%\" height=\"{row_height}\"/>\n")
        });
        body += &each((1..).zip(heading), |(number, words)| {
            text(if number == 1 { "title" } else { "faint" }, MARGIN, LINE * number as f64, words)
        });
        let most = if is_narrow { NARROW_LABEL_CHARS } else { LABEL_CHARS };
        let labels = Vec::from_iter(self.labels.iter().map(|label| shortened(label, most)));
        let labels_end = MARGIN + widest(&labels);
        let mut left = if is_narrow { MARGIN } else { labels_end + MARGIN };
        let panels = if is_narrow { &self.panels[..1] } else { &self.panels };
        for (index, panel) in panels.iter().enumerate() {
            let width = match (index, panels.len()) {
                _ if is_narrow => NARROW - 3.0 * MARGIN - widest(&figures),
                (0, 1) => 460.0,
                (0, _) => 260.0,
                _ => 160.0,
            };
            body += &panel.draw(&self.labels, [left, width], [top, bottom], middle);
            left += width + GAP;
            if index == 0 {
                left += widest(&figures) + MARGIN;
                body += &column("end", left - GAP, 0.0, &figures);
            }
        }
        let mut right = left - GAP;
        if is_narrow {
            body += &column("", MARGIN, 15.0, &labels);
        } else {
            body += &column("end", labels_end, 0.0, &labels);
            body += &column("faint", right + MARGIN, 0.0, &self.remarks);
            right += MARGIN + widest(&self.remarks);
        }
        let width = right.max(labels_end).max(widest(heading)) + MARGIN;
        image(heading.first().unwrap_or(&first.title), width, bottom + 24.0, &body)
    }
}

impl Panel {
    fn draw(
        &self,
        labels: &[String],
        [left, width]: [f64; 2],
        [top, bottom]: [f64; 2],
        middle: impl Fn(usize) -> f64,
    ) -> String {
        let (least, limit) = if self.is_elo { (5.0, self.elo_limit()) } else { (0.01, f64::MAX) };
        let ends = self.intervals.iter().flatten().flat_map(|range| [range.low, range.high]);
        let ends = ends.map(|end| end.clamp(-limit, limit)).chain([-least, least]);
        let axis = Axis::over(ends, false, 0.04);
        let pixel = |value: f64| tidy(left + width * axis.place(value) / 100.0, 1);
        let mut svg = text("title middle", left + width / 2.0, top - 28.0, self.title);
        for (value, label) in self.ticks(axis.span(), width / TICK_ROOM) {
            let x = pixel(value);
            let class = if value == 0.0 { "zero" } else { "rule" };
            svg += &format!("<path class=\"{class}\" d=\"M{x} {top}V{bottom}\"/>\n");
            svg += &each([top - 10.0, bottom + 10.0], |y| text("faint middle", x, y, &label));
        }
        for (row, (label, interval)) in labels.iter().zip(&self.intervals).enumerate() {
            let Ok(Interval { value, low, high, is_significant, is_bound, text }) = interval else {
                continue;
            };
            let [low, x, high] = [*low, *value, *high].map(pixel);
            let y = middle(row);
            let tone = match (is_significant, self.is_elo, *value > 0.0) {
                (false, ..) => "hollow",
                (_, false, _) => "plain",
                (.., true) => "better",
                (.., false) => "worse",
            };
            let point = if *is_bound || value.abs() > limit {
                format!("<path class=\"dot\" d=\"M{x} {y}l{} 3.5v-7z\"/>", -6.0 * value.signum())
            } else {
                format!("<circle class=\"dot\" cx=\"{x}\" cy=\"{y}\" r=\"3.2\"/>")
            };
            let tip = escape(&format!("{label}: {}", typeset(text)));
            svg += &format!(
                "<g class=\"{tone}\"><title>{tip}</title>\
                 <path class=\"bar\" d=\"M{low} {y}H{high}\"/>{point}</g>\n"
            );
        }
        svg
    }

    /// Where the scale ends. A few rows that lie far beyond all the others get only a triangle there.
    fn elo_limit(&self) -> f64 {
        let mut rows = Vec::from_iter(self.intervals.iter().flatten());
        rows.sort_by(|one, other| other.value.abs().total_cmp(&one.value.abs()));
        let without = |outliers: usize| {
            let reach = rows[outliers..].iter().map(|it| it.high.max(-it.low)).fold(0.0, f64::max);
            let others = &rows[outliers..];
            let others_matter = others.len() >= CROWD || others.iter().any(|it| it.is_significant);
            (others_matter && rows[outliers - 1].value.abs() > 2.0 * reach)
                .then_some(1.2 * reach.max(10.0))
        };
        (1..=rows.len() / 3).rev().find_map(without).unwrap_or(ELO_LIMIT).min(ELO_LIMIT)
    }

    /// At most `most` round values, with their labels: Elo, percentages, or for wide ratios powers of two.
    fn ticks(&self, [low, high]: [f64; 2], most: f64) -> Vec<(f64, String)> {
        let round = |[low, high]: [f64; 2], least_step: f64| {
            let least_step = least_step.max((high - low) / most);
            Axis::over([low, high], false, 0.0).ticks(least_step).into_iter()
        };
        if self.is_elo {
            round([low, high], 0.0).collect()
        } else if high - low > 2.0 * LN_2 {
            let label = |power: f64| match power {
                ..0.0 => format!("1/{}", (-power).exp2()),
                _ => format!("{}×", power.exp2()),
            };
            let powers = round([low / LN_2, high / LN_2], 1.0);
            powers.map(|(power, _)| (power * LN_2, label(power))).collect()
        } else {
            let percents = round([low, high].map(|log| 100.0 * log.exp_m1()), 0.0);
            percents.map(|(percent, label)| ((percent / 100.0).ln_1p(), label + "%")).collect()
        }
    }
}

/// An image may stand alone, and programs other than browsers paint CSS variables black.
fn colours([paper, stripe, ink, faint, rule, better, worse]: [&str; 7]) -> String {
    format!(
        ".ablation{{color:{faint}}}.ablation text{{fill:{ink}}}.ablation .faint{{fill:{faint}}}\
         .ablation .paper,.ablation .hollow .dot{{fill:{paper}}}.ablation .stripe{{fill:{stripe}}}\
         .ablation .rule{{stroke:{rule}}}.ablation .zero{{stroke:{faint}}}\
         .ablation .better{{color:{better}}}.ablation .worse{{color:{worse}}}\
         .ablation .plain{{color:{ink}}}"
    )
}

/// The guarded writer knows our images by their beginning, up to the class.
fn image(title: &str, width: f64, height: f64, body: &str) -> String {
    let [light, dark] = [LIGHT, DARK].map(colours);
    let style = format!("{SHAPES}{light}@media(prefers-color-scheme:dark){{{dark}}}");
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"ablation\" role=\"img\" aria-label=\"{}\" \
         width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\">\n\
         <style>{style}</style>\n<rect class=\"paper\" width=\"100%\" height=\"100%\" rx=\"6\"/>\n{body}</svg>\n",
        escape(title)
    )
}

/// A text whose middle is at the height `y`.
fn text(class: &str, x: f64, y: f64, text: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{:.1}\">{}</text>\n", y + 4.0, escape(text))
}

/// At most `most` characters, from both ends.
fn shortened(label: &str, most: usize) -> String {
    let mut letters = Vec::from_iter(label.chars());
    if letters.len() > most {
        letters.splice(most / 3..letters.len() - (most - most / 3 - 1), ['…']);
    }
    letters.into_iter().collect()
}

/// About the width of the widest text, which only a browser knows exactly.
fn widest(texts: &[impl AsRef<str>]) -> f64 {
    6.9 * texts.iter().map(|text| text.as_ref().chars().count()).max().unwrap_or(0) as f64
}
