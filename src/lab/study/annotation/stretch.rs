//! The searches of a review. A game is cut into stretches, which any number of engines can share.

use std::ops::Range;

use darkswitch::chess::{Game, Ply, Score};

use super::{Opinion, Review};
use crate::lab::games::process::{Engine, EngineError, Go};

/// The most positions in a stretch. Each stretch costs one more search, and a cleared table.
const POSITIONS: usize = 12;
/// Heuristics look at the last few moves, even across a capture.
const RECENT_PLIES: usize = 8;

/// The numbers of the game's positions, in stretches of about equal length.
pub fn stretches(game: &Game) -> impl Iterator<Item = Range<usize>> + use<> {
    let positions = game.positions().len();
    let count = positions.div_ceil(POSITIONS);
    (0..count).map(move |number| number * positions / count..(number + 1) * positions / count)
}

/// What a cleared engine thinks of each position of `stretch`.
///
/// It works backwards from the position after the stretch, so that its table already knows where
/// each move led.
pub fn opinions(
    engine: &mut Engine,
    game: &Game,
    stretch: Range<usize>,
    go: &Go,
) -> Result<Vec<Opinion>, EngineError> {
    let last = stretch.end.min(game.moves().len());
    let mut opinions = Vec::new();
    for ply in (stretch.start..=last).rev() {
        opinions.push(opinion(engine, &up_to(game, ply), ply == game.moves().len(), go)?);
    }
    opinions.reverse();
    let mut review = Review { game: part(game, stretch.start..last), opinions };
    for (index, ply) in (stretch.start..last).enumerate() {
        // A search that ends just as it finds a better move has no line behind that move yet.
        let Some((_, &[better])) = review.error(index) else { continue };
        let mut instead = up_to(game, ply);
        instead.push(better);
        if instead.ending().is_none() {
            review.opinions[index].line.extend(engine.think(&instead, go)?.line);
        }
    }
    review.opinions.truncate(stretch.len());
    Ok(review.opinions)
}

fn opinion(
    engine: &mut Engine,
    game: &Game,
    is_last: bool,
    go: &Go,
) -> Result<Opinion, EngineError> {
    let position = game.position();
    let (score, line) = if position.is_checkmate() {
        (Score::mated_in(Ply::ROOT), Vec::new())
    } else if !position.has_legal_move() || is_last && game.ending().is_some() {
        (Score::DRAW, Vec::new())
    } else {
        let thought = engine.think(game, go)?;
        let unscored = || EngineError::Option("gave no score with its move".to_owned());
        (thought.score.ok_or_else(unscored)?, thought.line)
    };
    Ok(Opinion { score: Score(score.0 * position.side_to_move().sign()), line })
}

/// The position at `ply`, with only the moves before it that a search can notice. With all of them,
/// the time would grow as the square of the game's length.
fn up_to(game: &Game, ply: usize) -> Game {
    let reversible = usize::from(game.positions()[ply].halfmove_clock());
    part(game, ply.saturating_sub(reversible.max(RECENT_PLIES))..ply)
}

fn part(game: &Game, plies: Range<usize>) -> Game {
    let mut part = Game::new(game.positions()[plies.start]);
    game.moves()[plies].iter().for_each(|&mv| part.push(mv));
    part
}

#[cfg(test)]
mod tests {
    use darkswitch::chess::{Position, Variant};

    use super::*;

    fn game(moves: &str) -> Game {
        let mut game = Game::new(Position::start(Variant::Chess));
        moves
            .split_whitespace()
            .for_each(|text| game.push(game.position().parse_uci(text).unwrap()));
        game
    }

    #[test]
    fn stretches_hold_each_position_once() {
        let mut game = game(&"g1f3 g8f6 f3g1 f6g8 ".repeat(10));
        loop {
            assert!(stretches(&game).all(|stretch| (1..=POSITIONS).contains(&stretch.len())));
            assert!(stretches(&game).flatten().eq(0..game.positions().len()));
            if game.pop().is_none() {
                break;
            }
        }
    }

    #[test]
    fn a_search_is_shown_every_position_that_could_repeat() {
        let shuffle = "g1f3 g8f6 f3g1 f6g8 ".repeat(3);
        let game = game(&format!("{shuffle} e2e4 e7e5 {shuffle}"));
        assert_eq!(up_to(&game, 26).positions(), &game.positions()[14..]);
        assert_eq!(up_to(&game, 15).positions(), &game.positions()[7..=15]);
    }
}
