//! Self-contained pages: no outside files, light and dark.
//!
//! Every string that these functions take is plain text. Only [`Html`] is markup.

mod axis;
mod bars;
mod curves;
mod forest;
mod scripts;
#[cfg(test)]
mod tests;
mod viewer;

pub use bars::{Bar, bars};
pub use curves::{Plot, Point, Series, curves};
pub use forest::{Forest, Interval, Panel};
pub use scripts::{Assets, BOARD, VIEWER, application};
pub use viewer::{ViewedGame, game_viewer};

const STYLE: &str = include_str!("style.css");

/// A finished piece of markup.
#[derive(Clone)]
pub struct Html(String);

/// Text as it may stand in an element or a quoted attribute, of HTML or XML.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            _ if c.is_control() && !matches!(c, '\n' | '\t') => escaped.push('\u{fffd}'),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Escaped text that may also wrap before each override of a player's name.
fn wrappable(text: &str) -> String {
    escape(text).replace('+', "<wbr>+")
}

/// The markup of each item, one after another.
fn each<T>(items: impl IntoIterator<Item = T>, markup: impl FnMut(T) -> String) -> String {
    items.into_iter().map(markup).collect()
}

/// A whole page. It has a script only if it has a game to view.
pub(super) fn page(title: &str, body: Vec<Html>) -> String {
    let body = each(body, |Html(markup)| markup + "\n");
    let assets = if body.contains(viewer::MARKUP) { &viewer::ASSETS[..] } else { &[] };
    frame(title, &body, assets)
}

fn frame(title: &str, body: &str, assets: &[Assets]) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>\n{STYLE}{}</style>\n<main>\n\
         {body}<footer>darkswitch {}</footer>\n</main>\n{}</html>\n",
        escape(title),
        each(assets.iter().flat_map(|assets| assets.styles), |style| (*style).to_owned()),
        env!("CARGO_PKG_VERSION"),
        scripts::element(assets),
    )
}

/// Begins the page, or one of several results on it.
pub(super) fn header(title: &str, subtitle: &str) -> Html {
    Html(format!("<header><h1>{}</h1><p>{}</p></header>", wrappable(title), escape(subtitle)))
}

pub(super) fn paragraph(class: &str, text: &str) -> Html {
    Html(format!("<p class=\"{class}\">{}</p>", escape(text)))
}

pub(super) fn section(heading: &str, caption: &str, body: Option<Html>) -> Html {
    let [heading, caption] = [heading, caption].map(escape);
    let body = each(body, |Html(markup)| markup);
    Html(format!("<section><h2>{heading}</h2><p>{caption}</p>\n{body}</section>"))
}

/// Text that keeps its lines and spaces.
pub(super) fn code(text: &str) -> Html {
    Html(format!("<pre class=\"scroll\">{}</pre>", escape(text)))
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    /// A file, by its path from the page.
    File(String),
    /// One of the page's [`definitions`].
    Term(&'static str),
}

pub(super) fn link_cell(text: &str, target: &Target) -> Html {
    let link = match target {
        Target::File(path) => link(text, path).0,
        Target::Term(term) => format!("<a href=\"#{}\">{}</a>", escape(term), wrappable(text)),
    };
    cell(false, text_class(text), &link)
}

/// Terms, each with its paragraphs.
pub fn definitions<'a>(terms: impl IntoIterator<Item = (&'a str, Vec<String>)>) -> Html {
    let entries = each(terms, |(term, paragraphs)| {
        let term = escape(term);
        format!("<dt id=\"{term}\">{term}</dt><dd>{}</dd>\n", escape(&paragraphs.join(" ")))
    });
    Html(format!("<dl class=\"terms\">{entries}</dl>"))
}

/// Leads to a file by its path from the page.
pub(super) fn link(text: &str, path: &str) -> Html {
    let encoded = |byte: u8| match byte {
        b'/' | b'.' | b'-' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    Html(format!("<a href=\"./{}\">{}</a>", each(path.bytes(), encoded), wrappable(text)))
}

/// A headline figure.
pub struct Tile {
    pub label: String,
    pub value: String,
    pub note: String,
}

pub fn tiles(tiles: &[Tile]) -> Html {
    let tiles = each(tiles, |Tile { label, value, note }| {
        let [label, value, note] = [label, value, note].map(|text| escape(text));
        format!("<div><span>{label}</span><b>{value}</b><span>{note}</span></div>")
    });
    Html(format!("<div class=\"tiles\">{tiles}</div>"))
}

/// Rows of cells as a table that scrolls sideways.
pub(super) fn grid(rows: impl Iterator<Item = Vec<Html>>) -> Html {
    let rows = each(rows, |cells| format!("<tr>{}</tr>\n", each(cells, |Html(cell)| cell)));
    Html(format!("<div class=\"scroll\" tabindex=\"0\"><table>\n{rows}</table></div>"))
}

pub(super) fn text_cell(is_header: bool, text: &str) -> Html {
    cell(is_header, text_class(text), &wrappable(text))
}

/// A long name may break anywhere, lest it push the figures out of view.
fn text_class(text: &str) -> &'static str {
    if has_long_word(text) { " class=\"text long\"" } else { " class=\"text\"" }
}

fn has_long_word(text: &str) -> bool {
    text.split(' ').any(|word| word.chars().count() > 20)
}

/// A remark on the row above, across so many columns.
pub(super) fn note_cell(text: &str, columns: usize) -> Html {
    cell(false, &format!(" class=\"text note\" colspan=\"{columns}\""), &escape(text))
}

/// `shade` runs from -1 (bad) to 1 (good).
pub(super) fn figure_cell(is_header: bool, text: &str, shade: f64) -> Html {
    let (tone, tint) = (if shade > 0.0 { "good" } else { "bad" }, 45.0 * shade.abs());
    let tinted = format!(" class=\"{tone}\" style=\"--tint:{tint:.0}%\"");
    let plain = if is_header && has_long_word(text) { " class=\"long\"" } else { "" };
    cell(is_header, if shade == 0.0 { plain } else { &tinted }, &escape(text))
}

fn cell(is_header: bool, attributes: &str, content: &str) -> Html {
    let tag = if is_header { "th" } else { "td" };
    Html(format!("<{tag}{attributes}>{content}</{tag}>"))
}
