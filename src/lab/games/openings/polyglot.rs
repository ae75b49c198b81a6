//! Turns the tree of a Polyglot book into a list of lines.

use super::{Opening, Order, Spec, replay};
use darkswitch::chess::notation::polyglot::Book;
use darkswitch::chess::{Move, Position, Rng, Variant};
use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};

const USUAL_PLIES: usize = 16;
/// Only the likeliest are followed beyond this.
const MAX_LINES: usize = 100_000;

struct Line {
    moves: Vec<Move>,
    position: Position,
    /// How often a player who follows the weights arrives here, by any order of moves.
    chance: f64,
}

/// Every position where the book or the plies run out: the likeliest first, or drawn by weight.
pub fn openings(bytes: Vec<u8>, spec: &Spec) -> Result<Vec<Opening>, String> {
    let book = Book::from_bytes(bytes)?;
    let start = Position::start(Variant::Chess);
    if spec.variant != Variant::Chess || spec.chess960 {
        return Err("a Polyglot book serves only ordinary chess".to_string());
    }
    if book.moves(&start).is_empty() {
        return Err("the book has no move for the start position".to_string());
    }
    let mut lines = walk(&book, start, spec.plies.unwrap_or(USUAL_PLIES));
    if spec.order == Order::Random {
        // Sorting by chance over an exponential variate draws without replacement.
        let mut rng = Rng::new(spec.seed);
        lines.iter_mut().for_each(|line| line.chance /= -rng.unit().ln());
    }
    keep_likeliest(&mut lines);
    lines.retain(|line| replay(start, &line.moves).ending().is_none());
    if lines.is_empty() {
        return Err("every line of the book ends the game".to_string());
    }
    Ok(lines.iter().map(|line| Opening::new(&start, &line.moves)).collect())
}

fn walk(book: &Book, start: Position, plies: usize) -> Vec<Line> {
    let mut open = vec![Line { moves: Vec::new(), position: start, chance: 1.0 }];
    let mut ended = Vec::new();
    // No position is entered at two depths, which also stops a book that goes round in circles.
    let mut earlier = HashSet::new();
    for _ in 0..plies {
        earlier.extend(open.iter().map(|line| line.position.key()));
        let mut next = Vec::new();
        for line in open {
            let count = next.len();
            next.extend(line.branches(book).filter(|it| !earlier.contains(&it.position.key())));
            if next.len() == count {
                ended.push(line);
            }
        }
        open = merge_transpositions(next);
        keep_likeliest(&mut open);
        if open.is_empty() {
            break;
        }
    }
    ended.extend(open);
    ended
}

impl Line {
    fn branches(&self, book: &Book) -> impl Iterator<Item = Line> {
        let moves = book.moves(&self.position);
        let total: f64 = moves.iter().map(|&(_, weight)| f64::from(weight)).sum();
        moves.into_iter().map(move |(mv, weight)| Line {
            moves: [&self.moves[..], &[mv]].concat(),
            position: self.position.after(mv),
            chance: self.chance * f64::from(weight) / total,
        })
    }
}

fn merge_transpositions(lines: Vec<Line>) -> Vec<Line> {
    let (mut merged, mut places) = (Vec::<Line>::new(), HashMap::<u64, usize>::new());
    for line in lines {
        match places.entry(line.position.key()) {
            Entry::Occupied(place) => merged[*place.get()].chance += line.chance,
            Entry::Vacant(place) => {
                place.insert(merged.len());
                merged.push(line);
            }
        }
    }
    merged
}

fn keep_likeliest(lines: &mut Vec<Line>) {
    lines.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    lines.truncate(MAX_LINES);
}
