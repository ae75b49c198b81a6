//! A stretch: a few samples in a row, each told by how it differs from the one before.
//!
//! Neighbouring positions of a game differ in about three rows of the input weights, where a whole
//! position has twenty. Unrelated samples make a stretch too, only a dearer one.

use darkswitch::chess::Color;
use darkswitch::eval::network::output_bucket;
use darkswitch::personality::network::Shape;

use super::sample::{Placement, Sample};

/// The samples of a stretch. A longer one is cheaper, but leaves fewer games in each batch.
pub const STRETCH: usize = 8;

/// A row of the input weights that enters an accumulator, or with a `sign` of -1 leaves it.
#[derive(Clone, Copy)]
pub struct Change {
    pub row: u32,
    pub sign: f32,
}

/// What leads from one sample's accumulator to the next one's.
pub struct Link {
    /// Whether the accumulator starts again from zero.
    pub restarts: bool,
    pub changes: std::ops::Range<usize>,
    /// The row of the output weights that this accumulator meets.
    pub output_row: usize,
}

/// A stretch as one side sees it.
#[derive(Default)]
pub struct Chain {
    pub links: Vec<Link>,
    pub changes: Vec<Change>,
}

impl Chain {
    /// `bias_row` is `shape.inputs()`, which is too slow to count for each stretch.
    #[inline(always)]
    pub fn follow(&mut self, stretch: &[Sample], color: Color, shape: &Shape, bias_row: usize) {
        self.links.clear();
        self.changes.clear();
        let (mut before, mut frame) = (&Placement::EMPTY, None);
        for sample in stretch {
            let (now, view, first) =
                (&sample.placement, sample.view(color, shape), self.changes.len());
            let mut squares = now.differences(before);
            let restarts = frame != Some(view.frame()) || squares.count() > now.occupied().count();
            if restarts {
                self.changes.push(Change { row: bias_row as u32, sign: 1.0 });
                (before, squares) = (&Placement::EMPTY, now.occupied());
            }
            for (placement, sign) in [(now, 1.0), (before, -1.0)] {
                for square in squares & placement.occupied() {
                    let row = view.feature(placement.piece_on(square), square) as u32;
                    self.changes.push(Change { row, sign });
                }
            }
            let output_row =
                bias_row + 1 + 2 * bucket_of(sample, shape) + usize::from(color != sample.mover);
            self.links.push(Link { restarts, changes: first..self.changes.len(), output_row });
            (before, frame) = (now, Some(view.frame()));
        }
    }
}

/// The sample's output bucket.
#[inline(always)]
pub fn bucket_of(sample: &Sample, shape: &Shape) -> usize {
    output_bucket(sample.placement.occupied().count() as usize, shape.output_buckets)
}
