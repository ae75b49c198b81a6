//! Tells what an earlier review added to a game from what a person wrote, and takes the first out.

use super::movetext::{Note, NotedMove};
use super::{Error, LINE_PLIES};
use crate::lab::games::pgn::PgnGame;

pub const ACCURACY_TAGS: [&str; 2] = ["WhiteAccuracy", "BlackAccuracy"];
/// Follows a verdict on a move that its author has given the same mark, so that a later review leaves the mark.
pub const AUTHORS_MARK: &str = "[%mark author]";

/// The words of a comment about an error.
pub struct Verdict<'a> {
    error: Error,
    best: &'a str,
    /// The rest of the comment.
    rest: &'a str,
}

impl<'a> Verdict<'a> {
    /// Reads the start of `Blunder. Nf3 was best.`
    pub fn parse(comment: &'a str) -> Option<Self> {
        let mut rest = comment;
        let [name, best, was, end] = [(); 4].map(|()| {
            let text = rest.trim_ascii_start();
            let word;
            (word, rest) = text.split_once([' ', '\n']).unwrap_or((text, ""));
            word
        });
        let error =
            Error::ALL.into_iter().find(|kind| name.strip_suffix('.') == Some(kind.name()))?;
        ([was, end] == ["was", "best."]).then_some(Self { error, best, rest: rest.trim_ascii() })
    }
}

pub fn is_reviewed(record: &PgnGame) -> bool {
    ACCURACY_TAGS.iter().any(|name| record.tag(name).is_some())
}

/// Whether the `Annotator` is a review's, such as `flagship, 1000 nodes`.
pub fn has_our_annotator(record: &PgnGame) -> bool {
    let nodes =
        record.tag("Annotator").and_then(|name| name.strip_suffix(" nodes")?.rsplit_once(", "));
    is_reviewed(record) && nodes.is_some_and(|(_, nodes)| nodes.parse::<u64>().is_ok())
}

/// Takes out a review's verdict, its line and its mark. A person may use the same words, so they
/// count only right after the evaluation, and with the variation that a review writes for them.
pub fn remove_verdict(noted: &mut NotedMove) -> Option<()> {
    let (place, comment) = noted.notes.iter().enumerate().find_map(|(place, note)| match note {
        Note::Comment(comment) if comment.contains("[%eval") => Some((place, comment.clone())),
        _ => None,
    })?;
    let (before, eval) = comment.split_once("[%eval")?;
    let verdict = Verdict::parse(eval.split_once(']')?.1)?;
    // A program that saves the game again pads comments, parts moves from their numbers, and may
    // write a mark as a numeric glyph. A review does none of these.
    let is_saved_again = comment.starts_with([' ', '\n']);
    let is_its_line = |note: &Note| {
        let Note::Variation(words) = note else { return false };
        let first = words.iter().skip(1).find(|word| !without_number(word).is_empty());
        first.is_some_and(|word| {
            without_number(word) == verdict.best && (is_saved_again || word != verdict.best)
        })
    };
    let line = noted.notes.iter().rposition(is_its_line)?;

    let after_authors_mark = verdict.rest.strip_prefix(AUTHORS_MARK);
    noted.notes[place] =
        Note::Comment(joined([before, after_authors_mark.unwrap_or(verdict.rest)]));
    if matches!(&noted.notes[line], Note::Variation(words) if is_untouched(words)) {
        noted.notes.remove(line);
    }
    if after_authors_mark.is_none() {
        let numeric = verdict.error.numeric_glyph();
        if noted.mark == verdict.error.glyph() {
            noted.mark.clear();
        } else if is_saved_again {
            noted.notes.retain(|note| !matches!(note, Note::Glyph(glyph) if glyph == numeric));
        }
    }
    Some(())
}

/// Whether nobody has added a comment, a mark, a branch or further moves to a review's line.
fn is_untouched(variation: &[String]) -> bool {
    let words = variation[1..variation.len() - 1].iter().map(|word| without_number(word));
    let moves = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let is_plain = |word: &&str| {
        word.chars().all(|c| c.is_ascii_alphanumeric() || "+#=-".contains(c))
            && word.starts_with(|c: char| c.is_ascii_alphabetic())
    };
    moves.len() <= LINE_PLIES && moves.iter().all(is_plain)
}

pub fn without_number(word: &str) -> &str {
    word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// A comment without any of its `[%eval]` commands.
pub fn without_evals(comment: &str) -> String {
    let mut parts = Vec::new();
    let mut rest = comment;
    let is_eval =
        |text: &str, at: usize| text[at + "[%eval".len()..].starts_with([' ', '\n', '\t']);
    while let Some((start, _)) = rest.match_indices("[%eval").find(|&(at, _)| is_eval(rest, at))
        && let Some((_, after)) = rest[start..].split_once(']')
    {
        parts.push(&rest[..start]);
        rest = after;
    }
    joined(parts.into_iter().chain([rest]))
}

/// The parts that are not blank, with one blank between them.
pub fn joined<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(parts.into_iter().map(str::trim_ascii).filter(|part| !part.is_empty())).join(" ")
}
