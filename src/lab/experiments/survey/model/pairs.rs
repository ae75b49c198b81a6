//! The results of a survey's game pairs, packed so that millions fit in memory.

pub type RowIndex = u16;

/// The rows in which each of two players differs from the base.
pub type Players = [Vec<RowIndex>; 2];

#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub players: [&'a [RowIndex]; 2],
    /// The first player's share of the two points.
    pub score: f64,
}

#[derive(Clone, Copy)]
struct Entry {
    start: usize,
    lengths: [u16; 2],
    half_points: u8,
}

#[derive(Clone, Default)]
pub struct Pairs {
    rows: Vec<RowIndex>,
    entries: Vec<Entry>,
}

impl Pairs {
    /// `half_points` are the first player's, from 0 to 4.
    pub fn push(&mut self, players: &Players, half_points: u8) {
        let lengths = players.each_ref().map(|rows| rows.len() as u16);
        self.entries.push(Entry { start: self.rows.len(), lengths, half_points });
        self.rows.extend(players.iter().flatten());
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Every `stride`th pair.
    pub(super) fn every(&self, stride: usize) -> impl Iterator<Item = Pair<'_>> {
        self.entries.iter().step_by(stride).map(|&Entry { start, lengths, half_points }| {
            let (first, rest) = self.rows[start..].split_at(lengths[0].into());
            Pair {
                players: [first, &rest[..lengths[1].into()]],
                score: f64::from(half_points) / 4.0,
            }
        })
    }
}
