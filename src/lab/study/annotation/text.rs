//! A game written back as PGN, with all that it had and what the review adds.

use super::Review;
use super::earlier::{self, ACCURACY_TAGS, AUTHORS_MARK, Verdict, joined, without_evals};
use super::movetext::{self, Note, NotedMove, text_of, undecoded};
use crate::lab::games::pgn::{PgnGame, Role, Span};
use crate::lab::output::text::printable;
use crate::lab::study::phrases;
use darkswitch::chess::notation::san;
use darkswitch::chess::{Color, Score};

/// For White, as in `0.31` or `#-2`. A checkmate has none.
pub fn eval(score: Score) -> Option<String> {
    match score.mate_moves() {
        Some(0) => None,
        Some(moves) => Some(format!("#{moves}")),
        None => Some(format!("{:.2}", f64::from(score.0) / 100.0)),
    }
}

/// The spans up to the last tag, those of the moves, and those after the result.
fn sections(spans: &[Span]) -> [&[Span]; 3] {
    let moves = spans.iter().rposition(|span| span.role == Role::Tag).map_or(0, |last| last + 1);
    let result = spans.iter().position(|span| span.role == Role::Result).unwrap_or(spans.len());
    [&spans[..moves], &spans[moves..result], spans.get(result + 1..).unwrap_or_default()]
}

/// The notes before the first move, and the moves, without the verdicts of an earlier review.
pub fn own_moves(record: &PgnGame) -> (Vec<Note>, Vec<NotedMove>) {
    let (opening_notes, mut moves) = movetext::parse(sections(&record.spans)[1]);
    for noted in moves.iter_mut().filter(|_| earlier::is_reviewed(record)) {
        earlier::remove_verdict(noted);
    }
    (opening_notes, moves)
}

/// `record` must come from a verbatim reader. The result ends in an empty line.
pub fn annotated(record: &PgnGame, review: &Review, annotator: &str) -> Vec<u8> {
    let [tags, _, after_result] = sections(&record.spans);
    let mut text = head(record, tags, review, annotator);
    let (opening_notes, moves) = own_moves(record);
    let mut pieces = Vec::from_iter(opening_notes.into_iter().flat_map(Note::into_pieces));
    let mut needs_number = true;
    for (ply, mut noted) in moves.into_iter().enumerate() {
        add_review(&mut noted, review, ply);
        let position = &review.game.positions()[ply];
        let number = match position.side_to_move() {
            Color::White => format!("{}. ", position.fullmove_number()),
            Color::Black if needs_number => format!("{}... ", position.fullmove_number()),
            Color::Black => String::new(),
        };
        pieces.push(number + &san(position, review.game.moves()[ply]) + &noted.mark);
        needs_number = !noted.notes.is_empty();
        pieces.extend(noted.notes.into_iter().flat_map(Note::into_pieces));
    }
    pieces.push(record.conflict.map_or(record.outcome, |(_, ending)| ending).to_string());
    text += &movetext::wrap(&pieces);
    text += text_of(after_result).trim_ascii_end();
    movetext::to_bytes(&(text + "\n\n"))
}

/// A game that cannot be reviewed, ending in an empty line.
pub fn unchanged(record: &PgnGame) -> Vec<u8> {
    [bytes_of(&record.spans).trim_ascii(), b"\n\n"].concat()
}

pub fn bytes_of(spans: &[Span]) -> Vec<u8> {
    movetext::to_bytes(&text_of(spans))
}

/// All up to the game's last tag, with the review's tags in place of an earlier one's.
fn head(record: &PgnGame, spans: &[Span], review: &Review, annotator: &str) -> String {
    let signs = record.tag("Annotator").is_none() || earlier::has_our_annotator(record);
    let is_replaced = |name: &str| {
        let mut ours = ACCURACY_TAGS.into_iter().chain(signs.then_some("Annotator"));
        ours.any(|tag| tag.eq_ignore_ascii_case(name))
    };
    let mut names = record.tags.iter().map(|(name, _)| name);
    let mut kept: Vec<Span> = Vec::new();
    for span in spans {
        if span.role == Role::Tag && names.next().is_some_and(|name| is_replaced(name)) {
            kept.pop_if(|blank| blank.role == Role::Blank);
        } else {
            kept.push(span.clone());
        }
    }
    let annotator = printable(annotator).replace('\\', "\\\\").replace('"', "\\\"");
    let mut lines = vec![text_of(&kept).trim_ascii().to_owned()];
    lines.extend(signs.then(|| format!("[Annotator \"{}\"]", undecoded(annotator.as_bytes()))));
    for (name, color) in ACCURACY_TAGS.into_iter().zip(Color::ALL) {
        lines.extend(review.accuracy(color).map(|accuracy| format!("[{name} \"{accuracy:.1}\"]")));
    }
    lines.join("\n").trim_ascii_start().to_owned() + "\n\n"
}

/// Puts the evaluation and any verdict before the move's own comments, and the better line last.
fn add_review(noted: &mut NotedMove, review: &Review, ply: usize) {
    let position = &review.game.positions()[ply];
    let mut verdict = String::new();
    if let Some((error, better)) = review.error(ply) {
        verdict = format!("{}. {} was best.", error.name(), san(position, better[0]));
        let agrees = |mark: &str| mark == error.glyph() || mark == error.numeric_glyph();
        if noted.marks().any(agrees) {
            verdict = joined([&verdict, AUTHORS_MARK]);
        } else if noted.marks().next().is_none() {
            noted.mark = error.glyph().to_owned();
        }
        let line = format!("( {} )", phrases::line(position, better));
        noted.notes.push(Note::Variation(line.split(' ').map(str::to_owned).collect()));
    }

    let mut own = String::new();
    let mut glyphs = Vec::new();
    let mut later = Vec::new();
    for note in noted.notes.drain(..) {
        match note {
            Note::Comment(text) if later.is_empty() => own = joined([&*own, &without_evals(&text)]),
            Note::Comment(text) => later.push(Note::Comment(without_evals(&text))),
            Note::Glyph(_) if later.is_empty() => glyphs.push(note),
            _ => later.push(note),
        }
    }
    let eval = eval(review.opinions[ply + 1].score).map(|eval| format!("[%eval {eval}]"));
    let ours = joined([&*eval.unwrap_or_default(), &verdict]);
    // A person's words that read like a verdict stay apart, or the next review would take them for one.
    let comments = match Verdict::parse(&own) {
        Some(_) => vec![ours, own],
        None => vec![joined([&*ours, &own])],
    };
    noted.notes =
        glyphs.into_iter().chain(comments.into_iter().map(Note::Comment)).chain(later).collect();
    noted.notes.retain(|note| !matches!(note, Note::Comment(text) if text.is_empty()));
}
