//! The comments, marks and variations of a game's author, as the viewer shows them.

use super::earlier::{joined, without_number};
use super::movetext::{Note, NotedMove, to_bytes};
use crate::lab::output::steps::{Step, Variation};
use darkswitch::chess::Position;
use darkswitch::chess::notation::parse_move;
use darkswitch::chess::notation::text::utf8_or_latin1;

/// Variations within variations are shown to this depth, and deeper ones are left out.
const MAX_NESTING: usize = 12;

/// `before` is the position in which the step's move was played.
pub fn add_notes(step: &mut Step, before: Option<&Position>, notes: &[Note]) {
    for note in notes {
        match (note, before) {
            (Note::Glyph(glyph), _) => step.signs += &sign(glyph),
            (Note::Comment(text), _) => add_comment(step, text),
            (Note::Variation(pieces), Some(before)) => {
                add_variation(step, before, &mut pieces[1..].iter(), 1);
            }
            (Note::Variation(pieces), None) => add_comment(step, &pieces.join(" ")),
            (Note::Line(text), _) => add_comment(step, text.strip_prefix(';').unwrap_or_default()),
        }
    }
}

/// Reads up to the bracket that ends the variation. From a move that is not legal on, it is a comment.
fn add_variation<'a>(
    owner: &mut Step,
    start: &Position,
    pieces: &mut impl Iterator<Item = &'a String>,
    nesting: usize,
) {
    let mut steps: Vec<Step> = Vec::new();
    let (mut before, mut is_lost, mut skipped) = (*start, false, 0);
    while let Some(piece) = pieces.next() {
        let position = steps.last().map_or(*start, |step| *step.position());
        let has_moves = !steps.is_empty();
        let last = steps.last_mut().unwrap_or(&mut *owner);
        let word = if piece.starts_with("0-0") { piece } else { without_number(piece) };
        match word {
            ")" if skipped == 0 => break,
            ")" => skipped -= 1,
            "(" if skipped > 0 || is_lost || nesting == MAX_NESTING => skipped += 1,
            "(" => add_variation(last, &before, pieces, nesting + 1),
            _ if skipped > 0 || word.is_empty() => {}
            _ if piece.starts_with(['{', ';']) => {
                add_comment(last, piece.trim_matches(['{', '}', ';']))
            }
            _ if !word.starts_with(|c: char| c.is_ascii_alphanumeric()) && word != "--" => {
                last.signs += &if has_moves { sign(word) } else { String::new() };
            }
            _ => match parse_move(&position, &decoded(word)).ok().filter(|_| !is_lost) {
                Some(mv) => {
                    let mut step = Step::after(&position, mv);
                    step.signs = NotedMove::written_as(word).mark;
                    steps.push(step);
                    before = position;
                }
                None => {
                    is_lost = true;
                    add_comment(last, piece);
                }
            },
        }
    }
    if !steps.is_empty() {
        owner.variations.push(Variation { title: "", steps });
    }
}

/// Of the commands in a comment, a clock is put into words, and the others are for programs.
fn add_comment(step: &mut Step, comment: &str) {
    let (mut parts, mut rest) = (vec![step.note.clone()], comment);
    while let Some((before, command)) = rest.split_once("[%")
        && let Some((command, after)) = command.split_once(']')
    {
        parts.push(decoded(before));
        parts
            .extend(command.strip_prefix("clk").map(|it| format!("Clock {}.", decoded(it).trim())));
        rest = after;
    }
    parts.push(decoded(rest));
    step.note = joined(parts.iter().map(String::as_str));
}

/// A glyph as books print it.
fn sign(glyph: &str) -> String {
    const JUDGEMENTS: [&str; 7] = ["!", "?", "!!", "??", "!?", "?!", "□"];
    const ADVANTAGES: [&str; 10] = ["=", "=", "=", "∞", "+=", "=+", "±", "∓", "+−", "−+"];
    match glyph.strip_prefix('$').and_then(|number| number.parse::<usize>().ok()) {
        Some(number @ 1..=7) => JUDGEMENTS[number - 1].to_owned(),
        Some(number @ 10..=19) => format!(" {}", ADVANTAGES[number - 10]),
        _ if glyph.ends_with(['!', '?']) => decoded(glyph),
        _ => format!(" {}", decoded(glyph)),
    }
}

fn decoded(text: &str) -> String {
    utf8_or_latin1(&to_bytes(text))
}
