//! The commands `position` and `d`.

use crate::chess::notation::text::excerpt;
use crate::chess::{Game, Piece, Position, Square, Variant};

/// The longest game: longer than the rules allow, and short enough for the move counters.
const MAX_GAME_PLIES: usize = 20_000;

/// The game that the arguments of `position` describe.
pub fn parse(arguments: &str, variant: Variant) -> Result<Game, String> {
    let mut words =
        arguments.split_whitespace().skip_while(|word| !matches!(*word, "startpos" | "fen"));
    let form = words.next().ok_or("expected `position startpos` or `position fen FEN`")?;
    let fields: Vec<&str> = words.by_ref().take_while(|&word| word != "moves").collect();
    let start = match form {
        "fen" => Position::from_fen(fields.join(" ").trim_matches('"'))
            .map_err(|error| format!("bad FEN: {error}"))?,
        _ => Position::start(variant),
    };
    check_variant(&start, variant)?;
    if let Some(mv) = fields.iter().find(|word| start.parse_uci(word).is_some()) {
        return Err(format!("the word `moves` is missing before `{mv}`"));
    }
    let mut game = Game::new(start);
    for (number, text) in (1..).zip(words) {
        if number > MAX_GAME_PLIES {
            return Err(format!("the game is longer than the limit of {MAX_GAME_PLIES} plies"));
        }
        match game.position().parse_uci(text) {
            Some(mv) => game.push(mv),
            // No position before a null move can count as repeated after it.
            None if text == "0000" && !game.position().in_check() => {
                game = Game::new(game.position().passed())
            }
            None => {
                return Err(format!(
                    "move {number}, `{}`, is not legal in {}",
                    excerpt(text),
                    game.position().fen()
                ));
            }
        }
    }
    Ok(game)
}

pub fn check_variant(position: &Position, variant: Variant) -> Result<(), String> {
    if position.variant() == variant {
        return Ok(());
    }
    Err(format!(
        "this engine plays {}, but the position is one of {}",
        variant.name(),
        position.variant().name()
    ))
}

pub fn describe(position: &Position) -> String {
    let size = position.variant().size();
    let row = |cell: &dyn Fn(u8) -> char| {
        (0..size).flat_map(|file| [' ', cell(file)]).collect::<String>()
    };
    let mut text = String::new();
    for rank in (0..size).rev() {
        let squares =
            row(&|file| position.piece_on(Square::new(file, rank)).map_or('.', Piece::letter));
        text += &format!("{} {squares}\n", rank + 1);
    }
    let files = row(&|file| Square::new(file, 0).file_letter());
    let checkers: String =
        position.checkers().into_iter().map(|square| format!(" {square}")).collect();
    format!(
        "{text}  {files}\n\nFen: {}\nKey: {:016X}\nCheckers:{checkers}",
        position.fen(),
        position.key()
    )
}
