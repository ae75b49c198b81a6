//! Games that the reader can step through, as a figure of a document.

use super::{Assets, BOARD, Html, VIEWER, each};
use crate::lab::output::Json;
use crate::lab::output::steps::{self, Step};

/// Begins every viewer. Text cannot spell it, since its `<` would be escaped.
pub(super) const MARKUP: &str = "<div class=\"games\">";
pub(super) const ASSETS: [Assets; 3] =
    [BOARD, VIEWER, Assets { styles: &[], scripts: &[include_str!("board/figures.js")] }];

pub struct ViewedGame {
    /// Tells it from the viewer's other games.
    pub title: String,
    pub steps: Vec<Step>,
    /// The step to open on.
    pub opens_at: usize,
}

/// One board for all of `games`, with a choice among them if there are several.
pub fn game_viewer(games: &[ViewedGame], below: Option<Html>) -> Html {
    let game = |ViewedGame { title, steps, opens_at }: &ViewedGame| {
        let game = Json::object().with("title", title).with("opensAt", *opens_at);
        game.with("steps", steps::json(steps))
    };
    let (data, below) = (Json::array(games.iter().map(game)), each(below, |Html(markup)| markup));
    if games.is_empty() {
        return Html(below);
    }
    Html(format!("{MARKUP}<script type=\"application/json\">{data}</script></div>{below}"))
}
