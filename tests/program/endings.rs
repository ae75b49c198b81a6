//! The evaluation at work in a search.

use crate::twin::{settings, with_twin};
use darkswitch::chess::{Color, Ending, Game, Position};
use darkswitch::search::{SearchLimits, Signals};

/// Plays a position out, with the same engine on both sides.
fn play_out(name: &str, fen: &str, nodes: u64) -> Game {
    let mut game = Game::new(Position::from_fen(fen).unwrap());
    let limits = SearchLimits { nodes: Some(nodes), ..SearchLimits::default() };
    with_twin(settings(name), 1, |_, search| {
        while game.ending().is_none() {
            game.push(search(&game, &limits, &Signals::new(false), &mut |_| ()).best.unwrap());
        }
        game
    })
}

#[test]
fn the_recognizers_lead_a_short_search_to_mate() {
    for (name, fen, nodes) in [
        ("darkthought", "8/8/8/4k3/8/8/8/KQ6 w - -", 5_000),
        ("darkthought", "8/8/8/4k3/8/8/8/KR6 w - -", 5_000),
        ("darkthought", "8/8/8/4k3/8/8/8/KBB5 w - -", 20_000),
        ("darkthought", "4k3/8/8/8/8/8/4P3/4K3 w - -", 5_000),
        ("darkthought", "k7/8/8/8/8/8/8/1NB4K w - -", 100_000),
        ("flagship", "8/8/8/4k3/8/8/8/KBN5 w - -", 100_000),
    ] {
        let ending = play_out(name, fen, nodes).ending();
        assert_eq!(ending, Some(Ending::Checkmate { winner: Color::White }), "{name}: {fen}");
    }
}
