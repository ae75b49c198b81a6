//! A network's file, read in place, and its output layer.

use super::vectors::squares_dot;
use super::view::{View, plane};
use crate::chess::{Color, Piece, PieceKind, Position, Square};
use crate::personality::network::{FEATURES, Shape};

/// The whole numbers that stand for 1 in the hidden layer, and in an output weight.
pub const HIDDEN_UNIT: i16 = 255;
pub const OUTPUT_UNIT: i16 = 64;
/// The largest output: far beyond any real score, and low enough that no sum passes for a mate.
const MAX_OUTPUT: i64 = 10_000;

/// For each side and piece, a row for each square.
type Planes<const HIDDEN: usize> = [[&'static [[i16; HIDDEN]; 64]; Piece::COUNT]; 2];

pub struct InputWeights<const HIDDEN: usize, const KING_BUCKETS: usize> {
    /// Looking a plane up is faster than working out its place.
    planes: [Planes<HIDDEN>; KING_BUCKETS],
    pub biases: &'static [i16; HIDDEN],
}

impl<const HIDDEN: usize, const KING_BUCKETS: usize> InputWeights<HIDDEN, KING_BUCKETS> {
    /// Reads a row for each feature of each bucket, and then the biases.
    fn new(rows: &'static [[i16; HIDDEN]]) -> Self {
        let (biases, rows) = rows.split_last().expect("the file was checked");
        let planes = std::array::from_fn(|bucket| {
            let in_file = rows[FEATURES * bucket..].as_chunks().0;
            let mut planes = [[&in_file[0]; Piece::COUNT]; 2];
            for viewer in Color::ALL {
                for kind in PieceKind::ALL {
                    for piece in Color::ALL.map(|color| Piece::new(color, kind)) {
                        planes[viewer.index()][piece.index()] = &in_file[plane(viewer, piece)];
                    }
                }
            }
            planes
        });
        Self { planes, biases }
    }

    #[inline(always)]
    pub fn row(&self, view: View, piece: Piece, square: Square) -> &'static [i16; HIDDEN] {
        let planes = &self.planes[view.bucket().min(KING_BUCKETS - 1)];
        &planes[view.color().index()][piece.index()][view.square(square)]
    }
}

pub struct NetworkWeights<const HIDDEN: usize, const BUCKETS: usize, const KING_BUCKETS: usize> {
    pub input: InputWeights<HIDDEN, KING_BUCKETS>,
    /// Each bucket's output weights for the side to move, and for the other.
    output: &'static [[[i16; HIDDEN]; 2]; BUCKETS],
    output_biases: [i16; BUCKETS],
}

#[inline(always)]
pub fn output_bucket(pieces: usize, buckets: usize) -> usize {
    ((pieces - 2) / 32_usize.div_ceil(buckets)).min(buckets - 1)
}

impl<const HIDDEN: usize, const BUCKETS: usize, const KING_BUCKETS: usize>
    NetworkWeights<HIDDEN, BUCKETS, KING_BUCKETS>
{
    pub fn new(file: &'static [u8], shape: Shape) -> Self {
        const { assert!(cfg!(target_endian = "little"), "a network's file is little-endian") };
        // Reading in place spares each thread a copy, which would compete for the same cache.
        // SAFETY: any two bytes are a valid i16.
        let (unaligned, words, _) = unsafe { file.align_to::<i16>() };
        let sizes = (shape.hidden, shape.output_buckets, shape.king_buckets.count());
        assert_eq!(sizes, (HIDDEN, BUCKETS, KING_BUCKETS), "the type was chosen by the shape");
        assert!(unaligned.is_empty() && words.len() >= shape.weights(), "the file was checked");
        let (rows, biases) = words.split_at(shape.starts()[2]);
        let (input, output) = rows.as_chunks().0.split_at(shape.inputs() + 1);
        Self {
            input: InputWeights::new(input),
            output: output.as_chunks().0.try_into().expect("two rows for each bucket"),
            output_biases: *biases.first_chunk().expect("a bias for each bucket"),
        }
    }

    /// Centipawns for the side to move, from White's accumulator and Black's.
    #[inline(always)]
    pub fn output(&self, views: &[[i16; HIDDEN]; 2], position: &Position, scale: i32) -> i32 {
        let bucket = output_bucket(position.occupied().count() as usize, BUCKETS);
        let us = position.side_to_move();
        let [ours, theirs] = &self.output[bucket];
        let sum = squares_dot([(&views[us.index()], ours), (&views[(!us).index()], theirs)]);
        let units = sum / i32::from(HIDDEN_UNIT) + i32::from(self.output_biases[bucket]);
        let centipawns = i64::from(units) * i64::from(scale) / i64::from(HIDDEN_UNIT * OUTPUT_UNIT);
        centipawns.clamp(-MAX_OUTPUT, MAX_OUTPUT) as i32
    }
}
