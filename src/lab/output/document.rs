//! A command's results, laid out once and rendered as text, Markdown, HTML or CSV.

use super::Table;
use super::html::{self, Html};
use super::text::{markdown_paragraph, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text,
    Markdown,
    Html,
    Csv,
}

const PROSE: &[Form] = &[Form::Text, Form::Markdown, Form::Html];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tone {
    Conclusion,
    Warning,
    Note,
}

enum Block {
    Heading(String),
    Section { heading: String, caption: String },
    Sentence(Tone, String),
    Table(Table),
    Code(String),
    Verbatim(String),
    Figure(Html),
}

/// One result, which has a title on a page.
#[derive(Default)]
struct Part {
    title: String,
    subtitle: String,
    /// Each block, with the forms that show it.
    blocks: Vec<(&'static [Form], Block)>,
}

/// Every string that goes in is plain text. Only a page shows titles, sections and figures, and it
/// moves conclusions and warnings to the top. CSV shows only the main tables.
pub struct Document {
    /// Never empty.
    parts: Vec<Part>,
    /// The forms that show the blocks which are added next.
    forms: &'static [Form],
    /// A link above all else on a page.
    way_back: Option<Html>,
}

impl Default for Document {
    fn default() -> Self {
        Self::titled("", "")
    }
}

impl From<Table> for Document {
    fn from(table: Table) -> Self {
        let mut document = Self::default();
        document.main_table(table);
        document
    }
}

impl Document {
    pub fn titled(title: &str, subtitle: &str) -> Self {
        let part = Part { title: title.into(), subtitle: subtitle.into(), blocks: Vec::new() };
        Self { parts: vec![part], forms: PROSE, way_back: None }
    }

    /// A document that is all [`Self::verbatim`].
    pub fn of_text(text: impl Into<String>) -> Self {
        let mut document = Self::default();
        document.verbatim(text);
        document
    }

    pub fn has_title(&self) -> bool {
        self.parts.iter().any(|part| !part.title.is_empty())
    }

    /// For a document that is appended to one with a main table of its own.
    pub fn without_csv(mut self) -> Self {
        self.parts
            .iter_mut()
            .for_each(|part| part.blocks.retain(|(forms, _)| *forms != [Form::Csv]));
        self
    }

    /// Adds another document after this one. On a page it keeps its title.
    pub fn append(&mut self, other: Self) {
        self.parts.extend(other.parts);
    }

    /// What `add` adds is shown only in these forms.
    pub fn only(&mut self, forms: &'static [Form], add: impl FnOnce(&mut Self)) -> &mut Self {
        let before = std::mem::replace(&mut self.forms, forms);
        add(self);
        self.forms = before;
        self
    }

    fn push(&mut self, block: Block) -> &mut Self {
        let part = self.parts.last_mut().expect("a document has a part");
        part.blocks.push((self.forms, block));
        self
    }

    /// A heading that every form but CSV shows.
    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Heading(text.into()))
    }

    /// On a page, the heading and the caption of the next table or figure.
    pub fn section(&mut self, heading: &str, caption: &str) -> &mut Self {
        self.push(Block::Section { heading: heading.into(), caption: caption.into() })
    }

    pub fn sentence(&mut self, text: impl Into<String>) -> &mut Self {
        self.sentences([text])
    }

    pub fn sentences(&mut self, texts: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        for text in texts {
            self.push(Block::Sentence(Tone::Note, text.into()));
        }
        self
    }

    /// Says how this form marks a figure that is not significant.
    pub fn explain_mark(&mut self) -> &mut Self {
        let sentence = |mark| format!("A figure with {mark} is not significant.");
        self.only(&[Form::Text], |text| _ = text.sentence(sentence("~")))
            .only(&[Form::Markdown, Form::Html], |rest| _ = rest.sentence(sentence("n.s.")))
    }

    /// The one sentence that a reader should take away.
    pub fn conclusion(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Sentence(Tone::Conclusion, text.into()))
    }

    /// A reason to distrust the figures.
    pub fn warning(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Sentence(Tone::Warning, text.into()))
    }

    /// A warning about the whole document, which stands under its first title.
    pub fn warn_first(&mut self, text: impl Into<String>) -> &mut Self {
        let first = self.parts.iter().position(|part| !part.title.is_empty()).unwrap_or(0);
        self.parts[first]
            .blocks
            .insert(0, (self.forms, Block::Sentence(Tone::Warning, text.into())));
        self
    }

    /// Begins a page with a link to the file at `path` from it.
    pub fn leading_back(self, text: &str, path: &str) -> Self {
        Self { way_back: Some(html::link(text, path)), ..self }
    }

    pub fn table(&mut self, table: Table) -> &mut Self {
        self.push(Block::Table(table))
    }

    /// A table that CSV shows too.
    pub fn main_table(&mut self, table: Table) -> &mut Self {
        self.table(table.clone()).csv_table(table)
    }

    /// A table that only CSV shows, where people are better served by another layout.
    pub fn csv_table(&mut self, table: Table) -> &mut Self {
        self.only(&[Form::Csv], |document| _ = document.table(table))
    }

    /// Lines to be copied, such as commands.
    pub fn code(&mut self, lines: impl Into<String>) -> &mut Self {
        self.push(Block::Code(lines.into()))
    }

    /// Text that is laid out already, for the form that will show it.
    pub fn verbatim(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Verbatim(text.into()))
    }

    pub fn figure(&mut self, figure: Html) -> &mut Self {
        self.push(Block::Figure(figure))
    }

    fn blocks(&self, form: Form) -> impl Iterator<Item = &Block> {
        self.parts.iter().flat_map(move |part| part.blocks(form))
    }

    /// The warnings, for which CSV has no place.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.blocks(Form::Text).filter_map(|block| match block {
            Block::Sentence(Tone::Warning, text) => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn render(&self, form: Form) -> String {
        match form {
            Form::Text | Form::Markdown => self.prose(form),
            Form::Html => self.page(),
            Form::Csv => self.csv(),
        }
    }

    fn prose(&self, form: Form) -> String {
        let is_text = form == Form::Text;
        let mut paragraphs: Vec<String> = Vec::new();
        for part in &self.parts {
            // In text, sentences that follow each other make one paragraph, a line for each.
            let mut follows_sentence = false;
            for block in part.blocks(form) {
                let Some(shown) = block.prose(is_text).filter(|shown| !shown.is_empty()) else {
                    continue;
                };
                let is_sentence = matches!(block, Block::Sentence(..));
                match paragraphs.last_mut().filter(|_| is_text && is_sentence && follows_sentence) {
                    Some(paragraph) => *paragraph += &format!("\n{shown}"),
                    None => paragraphs.push(shown),
                }
                follows_sentence = is_sentence;
            }
        }
        paragraphs.join("\n\n")
    }

    fn page(&self) -> String {
        let mut body = Vec::from_iter(self.way_back.clone());
        for part in &self.parts {
            body.extend(
                (!part.title.is_empty()).then(|| html::header(&part.title, &part.subtitle)),
            );
            let mut blocks: Vec<&Block> = part.blocks(Form::Html).collect();
            blocks.sort_by_key(|block| match block {
                Block::Sentence(tone, _) => *tone,
                _ => Tone::Note,
            });
            let mut blocks = blocks.into_iter();
            while let Some(block) = blocks.next() {
                body.push(match block {
                    Block::Section { heading, caption } => {
                        html::section(heading, caption, blocks.next().map(Block::html))
                    }
                    _ => block.html(),
                });
            }
        }
        let mut titles = self.parts.iter().map(|part| &part.title[..]);
        html::page(titles.find(|title| !title.is_empty()).unwrap_or_default(), body)
    }

    /// Tables with the same header become one.
    fn csv(&self) -> String {
        let mut tables: Vec<Table> = Vec::new();
        for block in self.blocks(Form::Csv) {
            let Block::Table(table) = block else { continue };
            match tables.iter_mut().find(|other| other.rows[0] == table.rows[0]) {
                Some(other) => other.rows.extend_from_slice(&table.rows[1..]),
                None => tables.push(table.clone()),
            }
        }
        Vec::from_iter(tables.iter().map(|table| table.csv().join("\n"))).join("\n\n")
    }
}

impl Part {
    fn blocks(&self, form: Form) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |(forms, _)| forms.contains(&form)).map(|(_, block)| block)
    }
}

impl Block {
    fn prose(&self, is_text: bool) -> Option<String> {
        let escape = if is_text { printable } else { markdown_paragraph };
        Some(match self {
            Self::Section { .. } | Self::Figure(_) => return None,
            Self::Heading(text) if !is_text => format!("### {}", escape(text)),
            Self::Sentence(Tone::Warning, text) => escape(&format!("Warning: {text}")),
            Self::Heading(text) | Self::Sentence(_, text) => escape(text),
            Self::Table(table) if is_text => table.text(),
            Self::Table(table) => table.markdown(),
            // An indented line is code in Markdown.
            Self::Code(lines) => {
                Vec::from_iter(lines.lines().map(|line| format!("    {}", printable(line))))
                    .join("\n")
            }
            Self::Verbatim(text) => text.clone(),
        })
    }

    fn html(&self) -> Html {
        match self {
            Self::Heading(heading) => html::section(heading, "", None),
            Self::Section { heading, caption } => html::section(heading, caption, None),
            Self::Sentence(Tone::Conclusion, text) => html::paragraph("conclusion", text),
            Self::Sentence(Tone::Warning, text) => html::paragraph("warning", text),
            Self::Sentence(Tone::Note, text) => html::paragraph("note", text),
            Self::Table(table) => table.html(),
            Self::Code(text) | Self::Verbatim(text) => html::code(text),
            Self::Figure(figure) => figure.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(name: &str) -> Document {
        let mut document = Document::titled(name, "2 games");
        document.section("Standings", "").main_table(Table::new(["Player"]).with_rows([[name]]));
        document.only(&[Form::Html], |page| _ = page.sentence("Hover for more."));
        document.conclusion(format!("{name} won.")).warning("- few games");
        document
    }

    #[test]
    fn one_document_has_four_forms() {
        let mut document = result("<a>");
        assert_eq!(document.render(Form::Text), "Player\n<a>\n\n<a> won.\nWarning: - few games");
        let markdown = "| Player |\n| --- |\n| \\<a\\> |\n\n\\<a\\> won.\n\nWarning: - few games";
        assert_eq!(document.render(Form::Markdown), markdown);
        let page = document.render(Form::Html);
        let places = ["<h1>&lt;a&gt;", "&lt;a&gt; won.", "few games", "<h2>Standings", "Hover"];
        assert!(places.map(|text| page.find(text).unwrap()).is_sorted(), "{page}");
        document.append(result("b"));
        assert_eq!(document.render(Form::Csv), "Player\n<a>\nb");
        assert_eq!(document.warnings().count(), 2);
    }

    #[test]
    fn a_sentence_begins_no_list_in_markdown() {
        let markdown =
            Document::default().sentences(["- a", "12. b", "# c"]).render(Form::Markdown);
        assert_eq!(markdown, "\\- a\n\n12\\. b\n\n\\# c");
    }
}
