//! A static score taken apart, by family of terms, side and phase.

use std::fmt;

/// One row. Its figures favour the side that they belong to; `total` is in centipawns for White.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    pub name: String,
    /// For White and for Black: one figure, or a middlegame and an endgame figure, or none for an
    /// adjustment to the whole sum.
    pub sides: [Vec<i32>; 2],
    pub total: i32,
}

impl Family {
    pub fn adjustment(name: &str, total: i32) -> Self {
        Self { name: name.to_owned(), sides: Default::default(), total }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Breakdown {
    pub families: Vec<Family>,
    /// Says how the sides' figures become totals.
    pub note: String,
}

impl Breakdown {
    /// The breakdown of an evaluator without phases, one of whose units is worth `centipawns`.
    pub fn unphased(families: &[(&str, [i32; 2])], centipawns: f64, note: &str) -> Self {
        let family = |&(name, [white, black]): &(&str, [i32; 2])| Family {
            name: name.to_owned(),
            sides: [vec![white], vec![black]],
            total: (f64::from(white - black) * centipawns).round() as i32,
        };
        Self { families: families.iter().map(family).collect(), note: note.to_owned() }
    }

    /// Centipawns for White.
    pub fn total(&self) -> i32 {
        self.families.iter().map(|family| family.total).sum()
    }

    /// The evaluator rounds once and the rows each by themselves; a last row makes up for that.
    pub fn rounded_to(mut self, score: i32) -> Self {
        if score != self.total() {
            self.families.push(Family::adjustment("rounding", score - self.total()));
        }
        self
    }

    /// The table's cells, from its header to its total.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let is_phased = self.families.iter().any(|family| family.sides[0].len() == 2);
        let sides: &[&str] = if is_phased {
            &["White mg", "White eg", "Black mg", "Black eg"]
        } else {
            &["White", "Black"]
        };
        let row = |Family { name, sides: figures, total }: &Family| {
            let mut cells = vec![name.clone()];
            cells.extend(figures.iter().flatten().map(i32::to_string));
            cells.resize(1 + sides.len(), String::new());
            cells.push(total.to_string());
            cells
        };
        let header =
            ["Term"].iter().chain(sides).chain(&["For White"]).map(|&title| title.to_owned());
        let total = Family::adjustment("total", self.total());
        [header.collect()]
            .into_iter()
            .chain(self.families.iter().chain([&total]).map(row))
            .collect()
    }
}

impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in self.rows() {
            write!(f, "{:<16}", row[0])?;
            row[1..].iter().try_for_each(|cell| write!(f, "{cell:>10}"))?;
            writeln!(f)?;
        }
        f.write_str(&self.note)
    }
}
