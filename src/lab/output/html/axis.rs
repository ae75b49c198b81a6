//! From values to places, with round ticks.
//!
//! Places are percentages, so that a drawing fills any width while its text keeps its size.

use crate::lab::output::text::tidy;

const MAX_STEPS: f64 = 7.0;

pub struct Axis {
    low: f64,
    high: f64,
    logarithmic: bool,
}

impl Axis {
    /// Spans the values that can be drawn, and `margin` times that span more at each end.
    pub fn over(values: impl IntoIterator<Item = f64>, logarithmic: bool, margin: f64) -> Self {
        let scaled =
            values.into_iter().map(|value| if logarithmic { value.log10() } else { value });
        let ends = scaled.filter(|value| value.is_finite()).map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let room = if high - low > 1e-9 * high.abs().max(1.0) {
            (high - low) * margin
        } else {
            (0.01 * high.abs()).max(1.0)
        };
        Self { low: low - room, high: high + room, logarithmic }
    }

    /// The two ends of a scale that is not logarithmic.
    pub fn span(&self) -> [f64; 2] {
        [self.low, self.high]
    }

    /// From 0 at the low end to 100 at the high one.
    pub fn place(&self, value: f64) -> f64 {
        let value = if self.logarithmic { value.log10() } else { value };
        let place = 100.0 * (value - self.low) / (self.high - self.low);
        if place.is_nan() { 0.0 } else { tidy(place.clamp(0.0, 100.0), 2) }
    }

    /// Round values within the span, at least `least_step` apart, with their labels.
    pub fn ticks(&self, least_step: f64) -> Vec<(f64, String)> {
        let values = if !self.logarithmic {
            multiples(self.low, self.high, least_step)
        } else if self.high - self.low >= 2.0 {
            multiples(self.low, self.high, 1.0).into_iter().map(|power| 10f64.powf(power)).collect()
        } else if self.high - self.low >= 1.0 {
            let decades =
                (self.low.floor() as i32..=self.high as i32).map(|power| 10f64.powi(power));
            let rounds = decades.flat_map(|decade| [decade, 2.0 * decade, 5.0 * decade]);
            rounds.filter(|value| (self.low..=self.high).contains(&value.log10())).collect()
        } else {
            multiples(10f64.powf(self.low), 10f64.powf(self.high), least_step)
        };
        // An even scale is written in one unit throughout.
        let largest = self.low.abs().max(self.high.abs());
        let size = |value: f64| if self.logarithmic || value == 0.0 { value } else { largest };
        values.into_iter().map(|value| (value, label(value, size(value)))).collect()
    }
}

/// The multiples of a step of 1, 2 or 5 times a power of ten.
fn multiples(low: f64, high: f64, least_step: f64) -> Vec<f64> {
    let rough = ((high - low) / MAX_STEPS).max(least_step);
    let power = 10f64.powf(rough.log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough);
    let step = factor.unwrap_or(10.0) * power;
    let counts = (low / step).ceil() as i64..=(high / step).floor() as i64;
    counts.map(|count| count as f64 * step).collect()
}

/// The value in the unit that suits `size`.
fn label(value: f64, size: f64) -> String {
    let units = [(1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")];
    let (_, unit, suffix) =
        units.into_iter().find(|&(from, ..)| size >= from).unwrap_or((0.0, 1.0, ""));
    format!("{}{suffix}", tidy(value / unit, 9)).replace('-', "\u{2212}")
}
