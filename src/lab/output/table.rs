//! A table of results. Every string that goes in is plain text, and stays so in each form.

use std::fmt::Display;

use super::html::{self, Html, Target};
use super::text::{markdown_inline, printable, typeset};

/// What a table shows in one place. Anything that can be displayed converts to one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub(super) text: String,
    /// The numbers behind the text, which CSV gives a column each. The first has no name.
    pub(super) parts: Vec<(&'static str, String)>,
    /// On a page, a tint from -1 (bad) to 1 (good).
    shade: f64,
    /// On a page, what the text leads to.
    link: Option<Target>,
}

impl<T: Display> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }
}

impl Cell {
    /// A figure that people read as `text`, and a spreadsheet as `value`.
    pub fn figure(text: impl Display, value: impl Display) -> Self {
        Self::from(text).with("", value)
    }

    /// A figure and half its 95% interval.
    pub fn estimate(text: impl Display, value: f64, error: f64) -> Self {
        Self::figure(text, format!("{value:.2}")).with("error", format!("{error:.2}"))
    }

    /// A few words in place of a figure, which CSV keeps out of the figures' column.
    pub fn no_figure(why: &str) -> Self {
        Self::figure(why, "").with("missing", why)
    }

    /// Gives CSV a column for what the text says with a mark.
    pub fn marked(self, is_significant: bool) -> Self {
        self.with("significant", is_significant)
    }

    /// The text for Markdown and pages. Only a figure changes, since the rest may be a user's text.
    fn typeset(&self) -> String {
        if self.parts.is_empty() { self.text.clone() } else { typeset(&self.text) }
    }

    /// Adds a value, whose CSV column has `name` after the title of this one.
    pub fn with(mut self, name: &'static str, value: impl Display) -> Self {
        self.parts.push((name, value.to_string()));
        self
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn shaded(self, shade: f64) -> Self {
        Self { shade, ..self }
    }

    /// Leads to the file at this path from the page.
    pub fn linked(self, path: Option<String>) -> Self {
        Self { link: path.map(Target::File), ..self }
    }

    /// Leads to this term of the page's [definitions](html::definitions).
    pub fn leading_to(self, term: Option<&'static str>) -> Self {
        Self { link: term.map(Target::Term), ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The header comes first. All rows are as long as it.
    pub(super) rows: Vec<Vec<Cell>>,
    text_columns: Vec<usize>,
    has_notes: bool,
}

impl Table {
    /// A table whose first column holds text, and whose others hold figures.
    pub fn new(header: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { rows: vec![header], text_columns: vec![0], has_notes: false }
    }

    /// Names the columns, counted from 0, that hold text. The others are aligned right.
    pub fn text_columns(self, columns: impl IntoIterator<Item = usize>) -> Self {
        Self { text_columns: columns.into_iter().collect(), ..self }
    }

    /// Says whether the last column holds notes. A page has no room for them beside the figures, and
    /// puts each below its row.
    pub fn ending_in_notes(self, has_notes: bool) -> Self {
        Self { has_notes, ..self }
    }

    /// Adds a row. A short one is filled with empty cells.
    pub fn push(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) {
        let mut row: Vec<Cell> = cells.into_iter().map(Into::into).collect();
        debug_assert!(row.len() <= self.rows[0].len(), "{row:?} is longer than the header");
        row.resize(self.rows[0].len(), Cell::default());
        self.rows.push(row);
    }

    pub fn with_rows(
        mut self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Cell>>>,
    ) -> Self {
        rows.into_iter().for_each(|row| self.push(row));
        self
    }

    pub(super) fn is_text(&self, column: usize) -> bool {
        self.text_columns.contains(&column) || self.has_notes && column + 1 == self.rows[0].len()
    }

    fn texts(&self, show: fn(&Cell) -> String) -> Vec<Vec<String>> {
        self.rows.iter().map(|row| row.iter().map(show).collect()).collect()
    }

    /// The aligned lines, with no line end after the last.
    pub fn text(&self) -> String {
        let rows = self.texts(|cell| printable(&cell.text));
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<usize> = (0..rows[0].len()).filter_map(width).collect();
        let pad = |(column, cell): (usize, &String)| {
            let gap = " ".repeat(widths[column] - cell.chars().count());
            if self.is_text(column) { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
        };
        let line = |row: &Vec<String>| Vec::from_iter(row.iter().enumerate().map(pad)).join("  ");
        Vec::from_iter(rows.iter().map(|row| line(row).trim_end().to_owned())).join("\n")
    }

    pub fn markdown(&self) -> String {
        let mut rows = self.texts(|cell| markdown_inline(&cell.typeset()));
        let rule = |column| if self.is_text(column) { "---" } else { "--:" }.to_owned();
        rows.insert(1, (0..rows[0].len()).map(rule).collect());
        Vec::from_iter(rows.iter().map(|row| format!("| {} |", row.join(" | ")))).join("\n")
    }

    pub fn html(&self) -> Html {
        let row = |(index, cells): (usize, &Vec<Cell>)| {
            let cell = |(column, cell): (usize, &Cell)| match &cell.link {
                Some(link) => html::link_cell(&cell.text, link),
                None if self.is_text(column) => html::text_cell(index == 0, &cell.text),
                None => html::figure_cell(index == 0, &cell.typeset(), cell.shade),
            };
            let (cells, note) = cells.split_at(cells.len() - usize::from(self.has_notes));
            let note = note.first().filter(|note| index > 0 && !note.text.is_empty());
            let below = note.map(|note| vec![html::note_cell(&note.text, cells.len())]);
            [cells.iter().enumerate().map(cell).collect()].into_iter().chain(below)
        };
        html::grid(self.rows.iter().enumerate().flat_map(row))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::output::{Document, Form};

    #[test]
    fn text_goes_left_and_figures_go_right() {
        let mut table = Table::new(["Key", "Elo", "Notes"]).text_columns([0, 2]);
        table.push(["null_move", "-120", "capped"]);
        table.push(["é", "7"]);
        assert_eq!(
            table.text(),
            "Key         Elo  Notes\nnull_move  -120  capped\né             7"
        );
        let markdown = "| Key | Elo | Notes |\n| --- | --: | --- |\n\
                        | null_move | -120 | capped |\n| é | 7 |  |";
        assert_eq!(table.markdown(), markdown);
    }

    #[test]
    fn a_page_puts_a_note_below_its_row() {
        let table = Table::new(["Key", "Elo", "Notes"]).ending_in_notes(true);
        let table = table.with_rows([["a", "1", "<odd>"], ["b", "2", ""]]);
        let page = Document::from(table).render(Form::Html);
        assert!(
            page.contains("1</td></tr>\n<tr><td class=\"text note\" colspan=\"2\">&lt;odd&gt;")
        );
        assert_eq!(page.matches("<tr>").count(), 4);
    }

    #[test]
    fn users_text_stays_text() {
        let table = Table::new(["a"]).with_rows([["<b>|_x_\n\u{1b}"]]);
        assert_eq!(table.text(), "a\n<b>|_x_\\u000a\\u001b");
        assert!(table.markdown().ends_with(r"| \<b\>\|\_x_\\u000a\\u001b |"));
    }
}
