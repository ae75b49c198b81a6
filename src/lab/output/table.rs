//! One table of results, printed as text, Markdown or HTML.
//!
//! Every string that goes in is plain text, and stays so in each form.

use crate::lab::output::html::{self, Html};

/// The forms that go to standard output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Text,
    Markdown,
}

impl Markup {
    /// Sentences to go with a table: a line each in text, and a paragraph each in Markdown.
    pub fn sentences(self, sentences: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let (write, separator): (fn(&str) -> String, _) = match self {
            Self::Text => (printable, "\n"),
            Self::Markdown => (markdown_paragraph, "\n\n"),
        };
        join(sentences.into_iter().map(|sentence| write(sentence.as_ref())), separator)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The header comes first. All rows are as long as it.
    rows: Vec<Vec<String>>,
    text_columns: Vec<usize>,
}

impl Table {
    /// A table whose first column holds text, and whose others hold figures.
    pub fn new(header: impl IntoIterator<Item = impl ToString>) -> Self {
        let header = header.into_iter().map(|title| title.to_string()).collect();
        Self { rows: vec![header], text_columns: vec![0] }
    }

    /// Names the columns, counted from 0, that are aligned left. The others are aligned right.
    pub fn text_columns(self, columns: impl IntoIterator<Item = usize>) -> Self {
        Self { text_columns: columns.into_iter().collect(), ..self }
    }

    /// Adds a row. A short one is filled with empty cells.
    pub fn push(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        let mut row: Vec<String> = cells.into_iter().map(|cell| cell.to_string()).collect();
        debug_assert!(row.len() <= self.rows[0].len(), "{row:?} is longer than the header");
        row.resize(self.rows[0].len(), String::new());
        self.rows.push(row);
    }

    pub fn with_rows(
        mut self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl ToString>>,
    ) -> Self {
        rows.into_iter().for_each(|row| self.push(row));
        self
    }

    /// The lines of the table, with no line end after the last.
    pub fn render(&self, markup: Markup) -> String {
        match markup {
            Markup::Text => self.text(),
            Markup::Markdown => self.markdown(),
        }
    }

    fn is_text(&self, column: usize) -> bool {
        self.text_columns.contains(&column)
    }

    fn text(&self) -> String {
        let cells = |row: &Vec<String>| row.iter().map(|cell| printable(cell)).collect();
        let rows: Vec<Vec<String>> = self.rows.iter().map(cells).collect();
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<usize> = (0..rows[0].len()).filter_map(width).collect();
        let pad = |(column, cell): (usize, &String)| {
            let gap = " ".repeat(widths[column] - cell.chars().count());
            if self.is_text(column) { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
        };
        let line = |row: &Vec<String>| join(row.iter().enumerate().map(pad), "  ");
        join(rows.iter().map(|row| line(row).trim_end().to_owned()), "\n")
    }

    fn markdown(&self) -> String {
        let cells = |row: &Vec<String>| join(row.iter().map(|cell| markdown_inline(cell)), " | ");
        let mut lines: Vec<String> = self.rows.iter().map(cells).collect();
        let rule = |column| if self.is_text(column) { "---" } else { "--:" }.to_owned();
        lines.insert(1, join((0..self.rows[0].len()).map(rule), " | "));
        join(lines.iter().map(|line| format!("| {line} |")), "\n")
    }

    pub fn html(&self) -> Html {
        self.shaded_html(|_, _| 0.0)
    }

    /// With the figures tinted by `shade(row, column)`, from -1 (bad) to 1 (good).
    /// Row 0 is the first below the header.
    pub fn shaded_html(&self, shade: impl Fn(usize, usize) -> f64) -> Html {
        self.grid(shade, &[])
    }

    /// With the first cell of each row leading to the file at its relative path.
    pub fn linked_html(&self, links: &[String]) -> Html {
        self.grid(|_, _| 0.0, links)
    }

    fn grid(&self, shade: impl Fn(usize, usize) -> f64, links: &[String]) -> Html {
        let row = |(row, cells): (usize, &Vec<String>)| {
            let cell = |(column, text): (usize, &String)| match row.checked_sub(1) {
                Some(row) if column == 0 && row < links.len() => html::link_cell(text, &links[row]),
                _ if self.is_text(column) => html::text_cell(row == 0, text),
                None => html::figure_cell(true, text, 0.0),
                Some(row) => html::figure_cell(false, text, shade(row, column)),
            };
            cells.iter().enumerate().map(cell).collect()
        };
        html::grid(self.rows.iter().enumerate().map(row))
    }
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

/// Text on one line that cannot steer a terminal. A control character is spelt as in JSON and TOML,
/// so a string of either keeps its meaning.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for next in text.chars() {
        let reorders_text = matches!(next, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if next.is_control() || reorders_text {
            shown += &format!("\\u{:04x}", u32::from(next));
        } else {
            shown.push(next);
        }
    }
    shown
}

/// An underscore within a word is plain already, and keys are full of them.
fn markdown_inline(text: &str) -> String {
    let mut escaped = String::new();
    for next in printable(text).chars() {
        let opens_emphasis = next == '_' && !escaped.ends_with(char::is_alphanumeric);
        if opens_emphasis || "\\`*[]<>|~&$#".contains(next) {
            escaped.push('\\');
        }
        escaped.push(next);
    }
    escaped
}

/// Also escapes a start that would make the paragraph a list.
fn markdown_paragraph(text: &str) -> String {
    let mut escaped = markdown_inline(text.trim());
    let digits = escaped.bytes().take_while(u8::is_ascii_digit).count();
    if escaped[digits..].starts_with(if digits == 0 { ['-', '+'] } else { ['.', ')'] }) {
        escaped.insert(digits, '\\');
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_goes_left_and_figures_go_right() {
        let mut table = Table::new(["Key", "Elo", "Notes"]).text_columns([0, 2]);
        table.push(["null_move", "-120", "capped"]);
        table.push(["é", "7"]);
        let text = "Key         Elo  Notes\nnull_move  -120  capped\né             7";
        assert_eq!(table.render(Markup::Text), text);
        let markdown = "| Key | Elo | Notes |\n| --- | --: | --- |\n\
                        | null_move | -120 | capped |\n| é | 7 |  |";
        assert_eq!(table.render(Markup::Markdown), markdown);
    }

    #[test]
    fn users_text_stays_text() {
        let table = Table::new(["a"]).with_rows([["<b>|_x_\n\u{1b}"]]);
        assert_eq!(table.render(Markup::Text), "a\n<b>|_x_\\u000a\\u001b");
        assert!(table.render(Markup::Markdown).ends_with(r"| \<b\>\|\_x_\\u000a\\u001b |"));
        let sentences = Markup::Markdown.sentences(["- a", "12. b", "# c"]);
        assert_eq!(sentences, "\\- a\n\n12\\. b\n\n\\# c");
    }
}
