//! Lines of play in which a side may pass, as the null move does.

use darkswitch::chess::notation::{parse_move, san};
use darkswitch::chess::{Color, Move, Position};

/// `None` is a pass.
pub type Line = Vec<Option<Move>>;

const PASSES: [&str; 4] = ["pass", "null", "--", "0000"];

pub fn after(position: &Position, mv: Option<Move>) -> Position {
    mv.map_or_else(|| position.passed(), |mv| position.after(mv))
}

pub fn end(start: &Position, line: &[Option<Move>]) -> Position {
    line.iter().fold(*start, |position, &mv| after(&position, mv))
}

pub fn name(position: &Position, mv: Option<Move>) -> String {
    mv.map_or(PASSES[0].to_owned(), |mv| san(position, mv))
}

/// Reads moves in any notation, with or without their numbers.
pub fn parse(start: &Position, text: &str) -> Result<Line, String> {
    let mut position = *start;
    let mut line = Line::new();
    for word in text.split(|c: char| c.is_whitespace() || c == ',') {
        let is_numbered =
            word.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['.', '…']);
        let word = word.trim_start_matches(|c: char| is_numbered && "0123456789".contains(c));
        let mv = match word.trim_start_matches(['.', '…']) {
            "" => continue,
            word if !PASSES.contains(&word) => {
                parse_move(&position, word).map(Some).map_err(|error| error.to_string())
            }
            _ if position.in_check() => Err("a side that is in check cannot pass".to_owned()),
            _ => Ok(None),
        };
        let mv = mv.map_err(|error| match line[..] {
            [] => error,
            _ => format!("after {}, {error}", numbered(start, &line)),
        })?;
        position = after(&position, mv);
        line.push(mv);
    }
    Ok(line)
}

pub fn names(start: &Position, line: &[Option<Move>]) -> Vec<String> {
    let step = |position: &mut Position, &mv: &Option<Move>| {
        Some(name(&std::mem::replace(position, after(position, mv)), mv))
    };
    line.iter().scan(*start, step).collect()
}

/// Such as `12...Nf6 13.e5 pass`.
pub fn numbered(start: &Position, line: &[Option<Move>]) -> String {
    let first = usize::from(start.side_to_move() == Color::Black);
    let numbered = |(name, ply): (String, usize)| {
        let number = usize::from(start.fullmove_number()) + ply / 2;
        match ply % 2 {
            0 => format!("{number}.{name}"),
            _ if ply == first => format!("{number}...{name}"),
            _ => name,
        }
    };
    names(start, line).into_iter().zip(first..).map(numbered).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use darkswitch::chess::Variant;

    fn read(text: &str) -> Result<String, String> {
        let start = Position::start(Variant::Chess);
        parse(&start, text).map(|line| numbered(&start, &line))
    }

    #[test]
    fn a_line_reads_in_any_notation() {
        for text in ["e4 pass Nf3", "1. e4 -- 2. Nf3", "1.e4 1...null 2.Nf3", "e2e4,0000,\r\ng1f3"]
        {
            assert_eq!(read(text).as_deref(), Ok("1.e4 pass 2.Nf3"), "{text}");
        }
    }

    #[test]
    fn a_mistake_is_placed() {
        assert_eq!(read("e4 e4").unwrap_err(), "after 1.e4, `e4` is not legal in this position");
        assert!(read("e4 f6 Qh5+ pass").unwrap_err().ends_with("in check cannot pass"));
    }
}
