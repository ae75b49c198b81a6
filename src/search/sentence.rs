//! The sentences that explain decisions.
//!
//! In a sentence, `{}` stands for the next figure and `{move}` for the move on the board. `[a|b]`
//! reads `a` after a success and `b` after a failure. An outcome whose sentence is empty is counted
//! but not listed. A success that ends the node says `: cut`, and one that drops moves `skipped`.

use super::Bound;
use crate::chess::{Depth, Move, Score};

/// A place in the search where a decision is taken.
pub struct DecisionPoint {
    /// The name begins with that of the switch's table.
    pub name: &'static str,
    /// What counts as a success; empty for a remark, which is not counted.
    pub success: &'static str,
    pub sentence: &'static str,
    /// Whether there is anything to say after a failure, and after a success.
    speaks: [bool; 2],
    /// Whether a success ends the node.
    pub cuts: bool,
}

impl DecisionPoint {
    pub const fn new(name: &'static str, success: &'static str, sentence: &'static str) -> Self {
        let text = sentence.as_bytes();
        let is_one_choice =
            occurrences(sentence, "[") == 1 && text[0] == b'[' && text[text.len() - 1] == b']';
        let empty_no = occurrences(sentence, "|]");
        let empty_yes = occurrences(sentence, "[|");
        let speaks = [!is_one_choice || empty_no == 0, !is_one_choice || empty_yes == 0];
        Self { name, success, sentence, speaks, cuts: occurrences(sentence, ": cut") > 0 }
    }

    pub const fn speaks(&self, succeeded: bool) -> bool {
        self.speaks[succeeded as usize]
    }

    /// The sentence for one outcome, with `figures` in their places.
    pub fn say(
        &self,
        succeeded: bool,
        played: &str,
        mut figures: impl Iterator<Item = String>,
    ) -> String {
        let mut said = String::new();
        let mut is_heard = true;
        for piece in self.sentence.split_inclusive(['[', '|', ']']) {
            let mut words = piece.trim_end_matches(['[', '|', ']']).replace("{move}", played);
            while words.contains("{}") {
                words = words.replacen("{}", &figures.next().unwrap_or_default(), 1);
            }
            if is_heard {
                said += &words;
            }
            is_heard = match piece.chars().last() {
                Some('[') => succeeded,
                Some('|') => !succeeded,
                _ => true,
            };
        }
        said
    }
}

pub const fn occurrences(text: &str, part: &str) -> usize {
    let text = text.as_bytes();
    let part = part.as_bytes();
    let mut start = 0;
    let mut found = 0;
    while start + part.len() <= text.len() {
        let mut matched = 0;
        while matched < part.len() && text[start + matched] == part[matched] {
            matched += 1;
        }
        found += (matched == part.len()) as usize;
        start += 1;
    }
    found
}

/// A value in a sentence. It is put into words only if its node is kept.
#[derive(Clone, Copy)]
pub enum SentenceValue {
    Number(i32),
    Score(Score, Bound),
    Move(Option<Move>),
}

macro_rules! figures {
    ($($source:ty: |$value:pat_param| $figure:expr;)*) => {$(
        impl From<$source> for SentenceValue {
            fn from($value: $source) -> Self {
                $figure
            }
        }
    )*};
}

figures! {
    i16: |number| Self::Number(number.into());
    i32: |number| Self::Number(number);
    usize: |number| Self::Number(number as i32);
    Depth: |depth| Self::Number(depth.0);
    Score: |score| Self::Score(score, Bound::Exact);
    (Score, Bound): |(score, bound)| Self::Score(score, bound);
    Move: |mv| Self::Move(Some(mv));
    Option<Move>: |mv| Self::Move(mv);
}

/// A score as people read it, such as `+35`, `-M2` or `at least +412`.
pub fn score_in_words(score: Score, bound: Bound) -> String {
    let sign = if score.0 < 0 { '-' } else { '+' };
    let number = match score.mate_moves() {
        _ if score.0.abs() >= Score::INFINITE.0 => format!("{sign}inf"),
        Some(moves) => format!("{sign}M{}", moves.abs()),
        None if score.0 == 0 => "0".to_owned(),
        None => format!("{:+}", score.0),
    };
    match bound {
        Bound::Exact => number,
        Bound::Lower => format!("at least {number}"),
        Bound::Upper => format!("at most {number}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Ply;

    #[test]
    fn one_sentence_serves_both_outcomes() {
        let event = DecisionPoint::new("", "", "{move} scored {}, [at least {}: cut|below {}]");
        let say = |succeeded| event.say(succeeded, "e4", (1..).map(|number| number.to_string()));
        assert_eq!(say(true), "e4 scored 1, at least 2: cut");
        assert_eq!(say(false), "e4 scored 1, below 3");
        assert!(event.cuts && event.speaks(true) && event.speaks(false));
    }

    #[test]
    fn an_outcome_with_no_words_is_silent() {
        let speaks = |sentence| {
            [true, false].map(|success| DecisionPoint::new("", "", sentence).speaks(success))
        };
        assert_eq!(speaks("[found|]"), [true, false]);
        assert_eq!(speaks("[|missed]"), [false, true]);
        assert_eq!(speaks("[a|b] and[ so on|]"), [true, true]);
    }

    #[test]
    fn scores_carry_their_sign_and_bound() {
        assert_eq!(score_in_words(Score(35), Bound::Lower), "at least +35");
        assert_eq!(score_in_words(Score::mated_in(Ply(4)), Bound::Exact), "-M2");
        assert_eq!(score_in_words(-Score::INFINITE, Bound::Exact), "-inf");
    }
}
