//! A game that the reader can step through. It is the one part of these pages that has a script.

use super::{Html, each, escape};
use darkswitch::chess::{Move, Position};

const GRAPH_WIDTH: f64 = 800.0;

/// One position of a game.
pub struct Step {
    pub position: Position,
    /// The move that led to it.
    pub played: Option<Move>,
    pub label: String,
    pub note: String,
    /// On the graph, from 0 to 100.
    pub height: f64,
    /// How bad the move was, from 0 to 2, if it was bad.
    pub mark: Option<usize>,
}

pub fn game_viewer(steps: &[Step], Html(summary): Html) -> Html {
    let x = |index: usize| GRAPH_WIDTH * index as f64 / (steps.len() - 1).max(1) as f64;
    let numbered = || steps.iter().enumerate();
    let points = each(numbered(), |(at, step)| format!("{:.1},{:.1} ", x(at), 100.0 - step.height));
    let dots = each(numbered(), |(at, step)| {
        let (x, y) = (x(at), 100.0 - step.height);
        each(step.mark, |mark| {
            format!("<circle class=\"mark{mark}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4\"/>")
        })
    });
    let moves = each(steps, |step| {
        let (fen, label, note) = (step.position.fen(), escape(&step.label), escape(&step.note));
        let played = each(step.played, |mv| mv.uci(false).to_string());
        let class = each(step.mark, |mark| format!("mark{mark}"));
        format!(
            "<button class=\"{class}\" data-fen=\"{fen}\" data-move=\"{played}\" title=\"{note}\">{label}</button>\n"
        )
    });
    Html(format!(
        "<div class=\"viewer\"><div class=\"board\" role=\"img\"></div>\
         <div class=\"side\"><p class=\"remark\" aria-live=\"polite\"></p><div class=\"moves\">{moves}</div></div>\
         <svg class=\"graph\" viewBox=\"0 0 {GRAPH_WIDTH} 100\" role=\"img\" aria-label=\"White's expected score\">\
         <rect width=\"{GRAPH_WIDTH}\" height=\"100\"/><polygon points=\"0,100 {points}{GRAPH_WIDTH},100\"/>\
         <path d=\"M0 50H{GRAPH_WIDTH}\"/><line y2=\"100\"/>{dots}</svg></div>{summary}"
    ))
}

/// Comes once, after every viewer of a page.
pub fn viewer_code() -> Html {
    let (style, script) = (include_str!("viewer.css"), include_str!("viewer.js"));
    Html(format!("<style>\n{style}</style>\n<script>\n{script}</script>"))
}
