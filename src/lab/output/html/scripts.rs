//! The scripts of a page. Each file is an ES module, so that the linters can follow its imports, and
//! a page joins them into one. So an import takes one line, and no two files declare the same name.

use super::{each, frame};
use crate::lab::output::Json;

/// The style sheets and scripts of one part of a page. A script comes after those that it imports.
#[derive(Clone, Copy)]
pub struct Assets {
    pub styles: &'static [&'static str],
    pub scripts: &'static [&'static str],
}

pub const BOARD: Assets = Assets {
    styles: &[include_str!("board/controls.css"), include_str!("board/board.css")],
    scripts: &[
        include_str!("board/dom.js"),
        include_str!("board/pieces.js"),
        include_str!("board/board.js"),
    ],
};

/// Needs the [`BOARD`].
pub const VIEWER: Assets = Assets {
    styles: &[include_str!("board/viewer.css")],
    scripts: &[include_str!("board/graph.js"), include_str!("board/viewer.js")],
};

impl Assets {
    /// The scripts as one text, without their imports and exports.
    pub fn joined(self) -> String {
        let lines = self.scripts.iter().flat_map(|script| script.lines());
        each(lines.filter(|line| !line.starts_with("import ")), |line| {
            format!("{}\n", line.strip_prefix("export ").unwrap_or(line))
        })
    }
}

pub(super) fn element(assets: &[Assets]) -> String {
    let script = each(assets, |assets| assets.joined());
    if script.is_empty() {
        script
    } else {
        format!("<script type=\"module\">\n{script}</script>\n")
    }
}

/// A page that its scripts draw into `#application`, from the `data` in `#data`.
pub fn application(title: &str, data: &Json, assets: &[Assets]) -> String {
    let body = format!(
        "<noscript>This page needs JavaScript.</noscript>\n<div id=\"application\"></div>\n\
         <script type=\"application/json\" id=\"data\">{data}</script>\n"
    );
    frame(title, &body, assets)
}
