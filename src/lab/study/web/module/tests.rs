//! The requests that need no engine. tests/browser has the others.

use super::*;
use darkswitch::chess::Rng;
use darkswitch::personality::{Key, Kind};

fn ask(parts: &[&str]) -> Result {
    let host = Host {
        engine: |_| Err("no engine".into()),
        trace: |_, _, _, _| Err("no engine".into()),
        report: drop,
    };
    let framed = |part: &&str| [&(part.len() as u32).to_le_bytes(), part.as_bytes()].concat();
    let mut service = Service { players: Players(ShippedFiles::embedded()), ..Service::new(host) };
    service.answer(&Vec::from_iter(parts.iter().flat_map(framed)))
}

fn text(parts: &[&str]) -> Result<String> {
    ask(parts).map(|answer| if let Json::Text(text) = answer { text } else { answer.to_string() })
}

fn set(player: &str, key: &str, value: &str) -> Result<String> {
    text(&["set", "player", player, "key", key, "value", value])
}

#[test]
fn a_spelling_keeps_only_the_overrides_that_count() {
    let deeper = set("darkthought", "null_move.reduction", "3").unwrap();
    assert_eq!(deeper, "darkthought+null_move.reduction=3");
    assert_eq!(set(&deeper, "null_move.reduction", "2").unwrap(), "darkthought");
    let off = set(&deeper, "null_move.enabled", "false").unwrap();
    assert_eq!(off, "darkthought+null_move.enabled=false");
    assert!(set(&deeper, "null_move.reduction", "99").unwrap_err().contains("must be an integer"));
}

#[test]
fn a_saved_file_loads_to_the_same_settings_after_any_edits() {
    let players = Players(ShippedFiles::embedded());
    let keys = Vec::from_iter(Key::all().filter(|key| key.kind == Kind::Bool));
    let mut rng = Rng::new(1);
    for name in ["flagship", "classical", "darkthought", "los-alamos"] {
        let mut player = name.to_owned();
        for _ in 0..12 {
            let (key, value) = (rng.pick(&keys).unwrap().name, rng.below(3) > 0);
            player = set(&player, key, &value.to_string()).unwrap_or(player);
        }
        assert_ne!(player, name);
        let settings = players.parse(&player).unwrap();
        let loaded = text(&["load", "name", "a.toml", "bytes", &settings.standalone().toml]);
        assert_eq!(players.parse(&loaded.unwrap()).unwrap().hash(), settings.hash(), "{player}");
    }
}

#[test]
fn a_game_names_its_mistakes_and_its_end() {
    let game = |player, fen, moves| text(&["game", "player", player, "fen", fen, "moves", moves]);
    assert!(game("flagship", "", "f3 e5 g4 Qh4").unwrap().contains("Checkmate: you lose."));
    assert!(game("flagship", "", "e4 e4").unwrap_err().contains("after 1.e4, `e4` is not legal"));
    assert!(game("flagship", "8/8", "").unwrap_err().starts_with("fen: "));
    assert!(game("los-alamos", "8/8/8/8/8/k7/8/K7 w - -", "").unwrap_err().contains("8x8"));
    assert!(game("flagship", "", &"e4 ".repeat(9000)).unwrap_err().contains("over the limit"));
}

#[test]
fn a_standing_has_no_elo_until_that_means_something() {
    assert!(text(&["standing", "pairs", "123"]).unwrap().contains("too few games"));
    assert!(text(&["standing", "pairs", &"13".repeat(10)]).unwrap().contains("+0.0 ± 77.4"));
}
