//! An explanation in the terminal.

use super::tables::Extent;
use super::tree::{Item, Visit};
use super::{Explanation, Side, line, nodes};
use crate::lab::output::Table;

/// The overview, unless the reader asked about a line, a move or the tree. `plies` is how much of
/// the tree to print.
pub fn render(explanation: &Explanation, plies: Option<usize>) -> String {
    let question = &explanation.question;
    let plies = plies.or((question.line.is_some() && question.why.is_none()).then_some(1));
    let mut paragraphs = vec![explanation.heading(), explanation.results()];
    if plies.is_none() && question.why.is_none() {
        paragraphs.extend(explanation.comparison());
        paragraphs.extend(explanation.tables());
        let hint = "For more, add --why MOVE, --line MOVES, --tree PLIES or --html FILE.";
        paragraphs.push(hint.to_owned());
    }
    for (letter, side) in explanation.lettered() {
        let mut lines = explanation.why(side).unwrap_or_default();
        lines.extend(plies.map(|plies| explanation.subtree(side, plies)).unwrap_or_default());
        if !lines.is_empty() {
            let title = (explanation.sides.len() > 1).then(|| format!("{letter}: {}", side.name));
            paragraphs.push(title.into_iter().chain(lines).collect::<Vec<_>>().join("\n"));
        }
    }
    paragraphs.join("\n\n")
}

pub fn iterations(explanation: &Explanation) -> Table {
    let section = explanation.iterations(Extent { pv_plies: usize::MAX, root_moves: 0 });
    Table::new(&section.rows[0]).text_columns(section.text_columns).with_rows(&section.rows[1..])
}

impl Explanation {
    fn heading(&self) -> String {
        format!("{}\n{}", self.question.root().fen(), self.conditions())
    }

    fn results(&self) -> String {
        let result = |(letter, side): (&str, &Side)| {
            let letter = if self.sides.len() > 1 { format!("{letter}: ") } else { String::new() };
            let pv = line::numbered(self.question.root(), &side.account.pv());
            format!("{letter}{} {}\n   {pv}", side.name, self.result_in_words(side))
        };
        self.lettered().map(result).collect::<Vec<_>>().join("\n")
    }

    fn comparison(&self) -> Vec<String> {
        let Some(parting) = self.parting_in_words() else { return Vec::new() };
        let steps = self.lettered().filter_map(|(letter, side)| self.parting_step(letter, side));
        let mut paragraphs = vec![indented(parting, steps.flatten())];
        if self.sides[0].account.pv() != self.sides[1].account.pv() {
            for ((letter, side), rival) in self.lettered().zip(["B", "A"]) {
                let title = format!("{rival}'s line in {letter}'s tree");
                paragraphs.push(indented(title, self.rival_line(side).unwrap_or_default()));
            }
        }
        paragraphs
    }

    fn tables(&self) -> impl Iterator<Item = String> {
        let extent = Extent { pv_plies: if self.sides.len() > 1 { 4 } else { 10 }, root_moves: 6 };
        self.sections(extent).into_iter().map(|section| {
            let table = Table::new(&section.rows[0]).text_columns(section.text_columns);
            let table = table.with_rows(&section.rows[1..]).text();
            let note = (!section.note.is_empty()).then_some(section.note);
            indented(section.heading, table.lines().map(str::to_owned).chain(note))
        })
    }

    /// The way to the reader's line, and the tree below it.
    fn subtree(&self, side: &Side, plies: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let Some(walk) = self.walk(side) else {
            items(&side.tree, 0, 0, &mut lines);
            return lines;
        };
        for (level, visit) in walk.path.iter().enumerate() {
            lines.push(format!("{}{}", "  ".repeat(level), row(visit)));
        }
        items(walk.path[walk.path.len() - 1], walk.path.len(), plies, &mut lines);
        lines.extend(walk.shortfall());
        lines
    }
}

fn indented(title: String, lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().fold(title, |text, line| format!("{text}\n  {line}"))
}

fn row(visit: &Visit) -> String {
    let (title, score, window) = (visit.title(), visit.score_in_words(), visit.window_in_words());
    let (depth, kind, size) = (visit.depth, visit.kind(), nodes(visit.nodes));
    format!("{title:<7} {score:<13} window {window}, depth {depth}, {kind} node, {size}")
}

/// What happened in `visit`, and in its children for `plies` more plies. Below that, only the
/// decision that ended a visit is given.
fn items(visit: &Visit, level: usize, plies: usize, lines: &mut Vec<String>) {
    let indent = "  ".repeat(level);
    for item in &visit.items {
        match item {
            Item::Decision(decision) => lines.push(format!("{indent}- {decision}")),
            Item::Parting => lines.push(format!("{indent}* the two searches part here")),
            Item::Visit(child) => {
                lines.push(format!("{indent}{}", row(child)));
                if plies > 1 {
                    items(child, level + 1, plies - 1, lines);
                } else {
                    lines.extend(child.cause().map(|cause| format!("{indent}  - {cause}")));
                }
            }
        }
    }
    if visit.is_folded && visit.left_out > 0 {
        lines.push(format!(
            "{indent}({} left out; open this line with --line)",
            nodes(visit.left_out)
        ));
    }
}
