//! What an EPD record asks of an engine.

use std::path::Path;

use darkswitch::chess::notation::epd::{self, Record};
use darkswitch::chess::notation::parse_move;
use darkswitch::chess::notation::text::excerpt;
use darkswitch::chess::{Move, Position, Score};

#[derive(Clone, Debug)]
pub struct Problem {
    /// The record's `id`, or else its line number.
    pub id: String,
    pub position: Position,
    pub best: Vec<Move>,
    pub avoid: Vec<Move>,
    /// Moves to the fastest known mate; negative when the side to move is mated.
    pub mate: Option<i32>,
    /// What each move earns, in suites that grade moves.
    pub points: Vec<(Move, u32)>,
}

/// Every problem of a file. The error names the file and the line.
pub fn read(path: &Path) -> Result<Vec<Problem>, String> {
    let problem = |record: &Record| {
        Problem::new(record)
            .map_err(|error| format!("{}: line {}: {error}", path.display(), record.line))
    };
    epd::read(path)?.iter().map(problem).collect()
}

impl Problem {
    pub(super) fn new(record: &Record) -> Result<Problem, String> {
        let id = record
            .text("id")
            .filter(|id| !id.is_empty())
            .unwrap_or_else(|| format!("line {}", record.line));
        let problem = Problem {
            id: id.replace(char::is_control, " "),
            position: record.position,
            best: moves(record, "bm")?,
            avoid: moves(record, "am")?,
            mate: mate(record)?,
            points: listed_points(record).or_else(|| commented_points(record)).unwrap_or_default(),
        };
        if !problem.position.has_legal_move() {
            Err("the side to move has no legal move".to_string())
        } else if problem.best.is_empty() && problem.avoid.is_empty() && problem.mate.is_none() {
            Err("there is no `bm`, `am` or `dm` to say what solves the position".to_string())
        } else {
            Ok(problem)
        }
    }

    /// A mate as fast as the known one solves a problem, whether or not `bm` lists its move.
    pub fn is_solved_by(&self, mv: Move, score: Option<Score>) -> bool {
        let any_other_will_do = self.best.is_empty() && self.mate.is_none();
        !self.avoid.contains(&mv)
            && (any_other_will_do || self.best.contains(&mv) || self.is_fastest_mate(score))
    }

    /// The length of the mate that `score` claims, if the side that is known to mate gives it.
    pub fn claimed_mate(&self, score: Option<Score>) -> Option<i32> {
        let known = self.mate?;
        score?.mate_moves().filter(|claimed| claimed.signum() == known.signum())
    }

    pub fn is_fastest_mate(&self, score: Option<Score>) -> bool {
        self.claimed_mate(score)
            .zip(self.mate)
            .is_some_and(|(claimed, known)| claimed.abs() <= known.abs())
    }

    pub fn points_for(&self, mv: Move) -> u32 {
        self.points.iter().find(|&&(graded, _)| graded == mv).map_or(0, |&(_, points)| points)
    }

    pub fn most_points(&self) -> u32 {
        self.points.iter().map(|&(_, points)| points).max().unwrap_or(0)
    }
}

fn moves(record: &Record, opcode: &str) -> Result<Vec<Move>, String> {
    let is_move =
        |word: &&str| !word.is_empty() && !word.starts_with('#') && !matches!(*word, "e.p." | "ep");
    let words =
        record.operands(opcode).flat_map(|operand| operand.split([',', ' '])).filter(is_move);
    words
        .map(|word| {
            parse_move(&record.position, word).map_err(|error| format!("{opcode}: {error}"))
        })
        .collect()
}

/// From `dm 3`, `bm #3` or `ce +M3`.
fn mate(record: &Record) -> Result<Option<i32>, String> {
    let in_best = record.operands("bm").filter_map(|word| word.strip_prefix('#'));
    let in_score = record.operands("ce").filter(|word| word.contains('M'));
    let Some(text) = record.operands("dm").chain(in_best).chain(in_score).next() else {
        return Ok(None);
    };
    match text.replacen('M', "", 1).parse::<i16>() {
        Ok(moves) if moves != 0 => Ok(Some(moves.into())),
        _ => Err(format!("`{}` is not a number of moves to mate", excerpt(text))),
    }
}

/// The Strategic Test Suite's `c8 "10 2"` for the moves in `c9 "f4f5 d4e5"`. Other files have
/// comments there, so what does not fit is no error.
fn listed_points(record: &Record) -> Option<Vec<(Move, u32)>> {
    let (moves, points) = (record.text("c9").or_else(|| record.text("c7"))?, record.text("c8")?);
    moves
        .split_whitespace()
        .zip(points.split_whitespace())
        .map(|pair| graded(record, pair))
        .collect()
}

/// Its older form, `c0 "f5=10, Be5+=2"`.
fn commented_points(record: &Record) -> Option<Vec<(Move, u32)>> {
    record.text("c0")?.split(',').map(|entry| graded(record, entry.rsplit_once('=')?)).collect()
}

fn graded(record: &Record, (mv, points): (&str, &str)) -> Option<(Move, u32)> {
    Some((parse_move(&record.position, mv).ok()?, points.trim().parse::<u16>().ok()?.into()))
}
