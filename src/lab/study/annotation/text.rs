//! A game written back as PGN, with all that it had and what the review adds.

use super::Review;
use crate::lab::games::pgn::{self, PgnGame, Token, braced};
use crate::lab::study::play::wording;
use darkswitch::chess::notation::san;
use darkswitch::chess::{Color, Score};

/// Ends the sentence about an error, which marks it as reviewed already.
const WAS_BEST: &str = " was best.";

/// One move, ready to be written.
struct Entry {
    text: String,
    glyphs: Vec<String>,
    comment: String,
    variations: Vec<String>,
}

impl Entry {
    fn of(token: &Token) -> Self {
        let glyphs = token.asides.iter().take_while(|piece| *piece != "(").count();
        let (glyphs, variations) = token.asides.split_at(glyphs);
        let (text, comment) = (token.text.clone(), token.comment.clone());
        Self { text, glyphs: glyphs.to_vec(), comment, variations: variations.to_vec() }
    }

    /// Whether its author has called the move good or bad.
    fn is_judged(&self) -> bool {
        let judges = |glyph: &String| {
            glyph.ends_with(['!', '?']) || matches!(glyph.as_bytes(), [b'$', b'1'..=b'6'])
        };
        self.glyphs.iter().chain([&self.text]).any(judges)
    }

    fn add(&mut self, review: &Review, ply: usize) {
        let (position, mv) = (&review.game.positions()[ply], review.game.moves()[ply]);
        let suffix = &self.text[self.text.trim_end_matches(['!', '?']).len()..];
        self.text = san(position, mv) + suffix;
        let (own, mut verdict) = (without_eval(&self.comment), String::new());
        if let Some((error, better)) = review.error(ply).filter(|_| !own.contains(WAS_BEST)) {
            if !self.is_judged() {
                self.text += error.glyph();
            }
            verdict = format!("{}. {}{WAS_BEST}", error.name(), san(position, better[0]));
            let line = format!("( {} )", wording::line(position, better));
            self.variations.extend(line.split(' ').map(str::to_owned));
        }
        let eval = eval(review.opinions[ply + 1].score).map(|eval| format!("[%eval {eval}]"));
        let parts = [eval.unwrap_or_default(), verdict, own];
        self.comment = parts.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
    }
}

/// For White, as in `0.31` or `#-2`. A checkmate has none.
pub fn eval(score: Score) -> Option<String> {
    match score.mate_moves() {
        Some(0) => None,
        Some(moves) => Some(format!("#{moves}")),
        None => Some(format!("{:.2}", f64::from(score.0) / 100.0)),
    }
}

/// An earlier evaluation gives way to the new one.
pub fn without_eval(comment: &str) -> String {
    let parts =
        comment.split_once("[%eval ").and_then(|(a, rest)| Some((a, rest.split_once(']')?.1)));
    let (before, after) = parts.unwrap_or((comment, ""));
    format!("{} {}", before.trim(), after.trim()).trim().to_owned()
}

pub fn annotated(record: &PgnGame, review: &Review, annotator: &str) -> String {
    let mut tags: Vec<_> = tags(record).filter(|(name, _)| !name.ends_with("Accuracy")).collect();
    if record.tag("Annotator").is_none() {
        tags.push(("Annotator", annotator.to_owned()));
    }
    for (name, color) in ["WhiteAccuracy", "BlackAccuracy"].into_iter().zip(Color::ALL) {
        tags.extend(review.accuracy(color).map(|accuracy| (name, format!("{accuracy:.1}"))));
    }
    let mut entries: Vec<Entry> = record.moves.iter().map(Entry::of).collect();
    entries.iter_mut().enumerate().for_each(|(ply, entry)| entry.add(review, ply));
    write(record, &tags, entries)
}

/// For a game that cannot be reviewed.
pub fn unchanged(record: &PgnGame) -> String {
    write(record, &tags(record).collect::<Vec<_>>(), record.moves.iter().map(Entry::of).collect())
}

fn tags(record: &PgnGame) -> impl Iterator<Item = (&str, String)> {
    record.tags.iter().map(|(name, value)| (name.as_str(), value.clone()))
}

fn write(record: &PgnGame, tags: &[(&str, String)], entries: Vec<Entry>) -> String {
    let comment = |text: &str| (!text.is_empty()).then(|| braced(text));
    let mut pieces: Vec<String> = comment(&record.comment).into_iter().collect();
    pieces.extend_from_slice(&record.asides);
    let (first_ply, mut is_apart) = (record.start().map_or(0, |start| start.game_ply()), true);
    for (entry, ply) in entries.into_iter().zip(usize::from(first_ply)..) {
        pieces.push(match (ply / 2 + 1, ply % 2) {
            (number, 0) => format!("{number}. {}", entry.text),
            (number, _) if is_apart => format!("{number}... {}", entry.text),
            _ => entry.text,
        });
        is_apart = !entry.comment.is_empty() || !entry.variations.is_empty();
        pieces.extend(
            entry.glyphs.into_iter().chain(comment(&entry.comment)).chain(entry.variations),
        );
    }
    let ending = record.conflict.map_or(record.outcome, |(_, ending)| ending);
    pgn::assemble(tags, pieces.into_iter(), ending)
}
