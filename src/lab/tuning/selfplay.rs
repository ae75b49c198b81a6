//! Games of one engine against itself, from random openings, with a score for every move.

use super::record::Record;
use crate::lab::process::{Engine, EngineError, Go};
use darkswitch::chess::{Color, Ending, Game, Position, Rng, Score, Variant};
use std::time::Duration;

/// One more for odd games, so that each side is first to think equally often.
const RANDOM_PLIES: usize = 8;
/// A first score beyond this gets the opening thrown away.
const OPENING_MARGIN: i32 = 350;
const OPENING_ATTEMPTS: usize = 100;
const WIN_SCORE: i32 = 1000;
const WIN_PLIES: usize = 4;
const DRAW_SCORE: i32 = 10;
const DRAW_PLIES: usize = 12;
const EARLIEST_DRAW: usize = 70;
const MOVE_TIMEOUT: Duration = Duration::from_secs(600);

/// The same seed and number give the same game.
pub fn play(engine: &mut Engine, go: &Go, seed: u64, number: u64) -> Result<Record, EngineError> {
    let mut rng = Rng::stream(seed, number);
    engine.new_game()?;
    let mut record = Record { white_half_points: 1, moves: Vec::new() };
    for _ in 0..OPENING_ATTEMPTS {
        let mut game = random_opening(&mut rng, RANDOM_PLIES + number as usize % 2);
        record.moves = game.moves().iter().map(|&mv| (mv, None)).collect();
        if think(engine, go, &mut game, &mut record)?
            .is_none_or(|score| score.0.abs() <= OPENING_MARGIN)
        {
            break;
        }
    }
    let mut game = record.game();
    loop {
        if let Some(half_points) = result(&game, &record) {
            return Ok(Record { white_half_points: half_points, ..record });
        }
        think(engine, go, &mut game, &mut record)?;
    }
}

fn random_opening(rng: &mut Rng, plies: usize) -> Game {
    let mut game = Game::new(Position::start(Variant::Chess));
    while game.moves().len() < plies {
        game.push(rng.pick(&game.position().legal_moves()).expect("the game has not ended"));
        if game.ending().is_some() {
            game.pop();
        }
    }
    game
}

/// Plays and records the engine's move in a game that has not ended.
fn think(
    engine: &mut Engine,
    go: &Go,
    game: &mut Game,
    record: &mut Record,
) -> Result<Option<Score>, EngineError> {
    let reply = engine.search(game, go, MOVE_TIMEOUT, |_| ())?;
    let mv = reply.best.expect("a reply has a move wherever one is legal");
    game.push(mv);
    record.moves.push((mv, reply.score));
    Ok(reply.score)
}

/// White's half points, once the rules or a run of scores decide the game.
fn result(game: &Game, record: &Record) -> Option<u8> {
    let lasts = |plies: usize, holds: &dyn Fn(i32) -> bool| {
        record.moves.iter().enumerate().rev().take(plies).all(|(ply, (_, score))| {
            score.is_some_and(|score| holds(score.0 * Color::from_white(ply % 2 == 0).sign()))
        })
    };
    let win = |winner| if winner == Color::White { 2 } else { 0 };
    if let Some(ending) = game.ending() {
        return Some(if let Ending::Checkmate { winner } = ending { win(winner) } else { 1 });
    }
    let is_winning = |side: &Color| lasts(WIN_PLIES, &|score| score * side.sign() >= WIN_SCORE);
    let level = record.moves.len() >= EARLIEST_DRAW
        && lasts(DRAW_PLIES, &|score| score.abs() <= DRAW_SCORE);
    Color::ALL.into_iter().find(is_winning).map(win).or(level.then_some(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mate_or_four_winning_scores_end_a_game() {
        for (line, expected) in [
            ("1 f2f3 e7e5 g2g4 d8h4", Some(0)),
            ("1 e2e4:1000 e7e5:-1000 g1f3:1200 b8c6:-1100", Some(2)),
            ("1 e2e4 e7e5:1000 g1f3:-1200 b8c6:1100 d2d4:-1000", Some(0)),
            ("1 e2e4:1000 e7e5:1000 g1f3:1200 b8c6:1100", None),
            ("1 e2e4 e7e5:-1000 g1f3:1200 b8c6:-1100", None),
        ] {
            let record = Record::parse(line).unwrap();
            assert_eq!(result(&record.game(), &record), expected, "{line}");
        }
    }
}
