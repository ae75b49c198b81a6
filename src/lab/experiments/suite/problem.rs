//! What an EPD record asks of an engine.

use std::path::Path;

use darkswitch::chess::notation::epd::{self, EpdRecord};
use darkswitch::chess::notation::parse_move;
use darkswitch::chess::notation::text::{self, excerpt};
use darkswitch::chess::{Move, Position, Score};

const NO_ANSWER: &str = "there is no `bm`, `am` or `dm` to say what solves the position \
                         (`suite` with two players needs none)";
const MAX_NAMED_LINES: usize = 5;
/// A file with more is not a suite.
const MAX_BAD_LINES: usize = 10_000;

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

/// The problems of an EPD file.
pub struct Suite {
    pub problems: Vec<Problem>,
    /// The file, number and fault of each line that was left out.
    pub skipped: Vec<String>,
}

impl Suite {
    /// A bad line is an error, unless `skips_bad_lines`. One with no answer is bad if `needs_answers`.
    pub fn read(path: &Path, needs_answers: bool, skips_bad_lines: bool) -> Result<Self, String> {
        let (file, mut problems, mut skipped) = (path.display(), Vec::new(), Vec::new());
        for (line, text) in epd::lines(&text::read(path, epd::MAX_FILE_BYTES)?) {
            let problem =
                |record| Problem::new(&record).map_err(|why| format!("line {line}: {why}"));
            match EpdRecord::parse(line, text).and_then(problem) {
                Ok(problem) if problem.has_answer() || !needs_answers => problems.push(problem),
                Ok(_) => skipped.push(format!("{file}: line {line}: {NO_ANSWER}")),
                Err(why) => skipped.push(format!("{file}: {why}")),
            }
            if skipped.len() > MAX_BAD_LINES {
                return Err(format!("{}\nOver {MAX_BAD_LINES} lines are bad.", skipped[0]));
            }
        }
        let named = || skipped[..skipped.len().min(MAX_NAMED_LINES)].join("\n");
        match (problems.len(), skipped.len()) {
            (0, 0) => Err(format!("{file}: there are no positions")),
            (0, _) => Err(format!("{}\nNo line of the file can be used.", named())),
            (good, bad @ 1..) if !skips_bad_lines => Err(format!(
                "{}\n--skip-bad-lines leaves out {bad} of the {} lines and goes on with the rest.",
                named(),
                good + bad
            )),
            _ => Ok(Self { problems, skipped }),
        }
    }
}

impl Problem {
    pub(super) fn new(record: &EpdRecord) -> Result<Problem, String> {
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
        let can_move = problem.position.has_legal_move();
        can_move.then_some(problem).ok_or("the side to move has no legal move".into())
    }

    pub fn has_answer(&self) -> bool {
        !self.best.is_empty() || !self.avoid.is_empty() || self.mate.is_some()
    }

    /// A mate as fast as the known one solves a problem, whether or not `bm` lists its move.
    pub fn is_solved_by(&self, mv: Move, score: Option<Score>) -> bool {
        let any_other_will_do = self.has_answer() && self.best.is_empty() && self.mate.is_none();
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

fn moves(record: &EpdRecord, opcode: &str) -> Result<Vec<Move>, String> {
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
fn mate(record: &EpdRecord) -> Result<Option<i32>, String> {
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
fn listed_points(record: &EpdRecord) -> Option<Vec<(Move, u32)>> {
    let (moves, points) = (record.text("c9").or_else(|| record.text("c7"))?, record.text("c8")?);
    moves
        .split_whitespace()
        .zip(points.split_whitespace())
        .map(|pair| graded(record, pair))
        .collect()
}

/// Its older form, `c0 "f5=10, Be5+=2"`.
fn commented_points(record: &EpdRecord) -> Option<Vec<(Move, u32)>> {
    record.text("c0")?.split(',').map(|entry| graded(record, entry.rsplit_once('=')?)).collect()
}

fn graded(record: &EpdRecord, (mv, points): (&str, &str)) -> Option<(Move, u32)> {
    Some((parse_move(&record.position, mv).ok()?, points.trim().parse::<u16>().ok()?.into()))
}
