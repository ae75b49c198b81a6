//! An explanation as one self-contained page. Its scripts put text on the page only as text.

use super::{Explanation, page_data};
use crate::lab::output::html::{self, Assets};

/// The explorer, which the page of `darkswitch web` holds too.
pub const EXPLORER: Assets = Assets {
    styles: &[include_str!("style.css")],
    scripts: &[
        include_str!("model.js"),
        include_str!("reasons.js"),
        include_str!("pane.js"),
        include_str!("summary.js"),
        include_str!("explorer.js"),
    ],
};
const PAGE: Assets = Assets { styles: &[], scripts: &[include_str!("main.js")] };

pub fn page(explanation: &Explanation) -> String {
    let names: Vec<&str> = explanation.sides.iter().map(|side| side.name.as_str()).collect();
    let title = format!("The search of {}", names.join(" and "));
    html::application(&title, &page_data(explanation), &[html::BOARD, EXPLORER, PAGE])
}
