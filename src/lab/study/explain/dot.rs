//! A small tree as Graphviz text.

use super::tree::Visit;
use super::{Explanation, count};
use crate::lab::output::text::printable;

/// More boxes than this cannot be read.
const MAX_VISITS: usize = 500;

/// The tree below the reader's line, for at most `plies` plies.
pub fn render(explanation: &Explanation, plies: Option<usize>) -> Result<String, String> {
    let mut text = "digraph search {\n  rankdir=LR;\n  node [shape=box, style=\"rounded,filled\", \
                    fontname=\"sans-serif\"];\n  edge [fontname=\"sans-serif\"];\n"
        .to_owned();
    for (letter, side) in explanation.lettered() {
        let top = explanation
            .walk(side)
            .and_then(|mut walk| walk.shortfall().is_empty().then(|| walk.path.pop()).flatten());
        let top = top.ok_or_else(|| format!("{} did not search that line", side.name))?;
        let mut drawing = Drawing { letter, text: String::new(), visits: 0 };
        drawing.add(top, plies.unwrap_or(usize::MAX));
        if drawing.visits > MAX_VISITS {
            return Err(format!(
                "the tree of {} has {} boxes, and --dot draws at most {MAX_VISITS}; \
                 narrow it with --tree, --line or --depth",
                side.name,
                count(drawing.visits as u64)
            ));
        }
        let (name, boxes) = (quoted(&[&side.name]), drawing.text);
        text += &format!("  subgraph cluster_{letter} {{\n    label={name};\n{boxes}  }}\n");
    }
    Ok(text + "}")
}

struct Drawing {
    letter: &'static str,
    text: String,
    visits: usize,
}

impl Drawing {
    /// Returns the name of the visit's box.
    fn add(&mut self, visit: &Visit, plies: usize) -> String {
        let id = format!("{}{}", self.letter, self.visits);
        self.visits += 1;
        let result = format!("{}: {}", visit.title(), visit.score_in_words());
        let search = format!("{}, depth {}", visit.window_in_words(), visit.depth);
        let hidden = if plies == 0 { visit.nodes.saturating_sub(1) } else { visit.left_out };
        let remark = match visit.cause().filter(|cause| cause.cuts()) {
            Some(cause) => format!("cut by {}", cause.heuristic()),
            None if hidden > 0 => format!("{} more below", count(hidden)),
            None => String::new(),
        };
        let color = match visit.kind() {
            "PV" => "#cdeedd",
            "cut" => "#fbe0cf",
            _ => "#d9e8f8",
        };
        let label = quoted(&[&result, &search, &remark]);
        self.text += &format!("    {id} [label={label}, fillcolor=\"{color}\"];\n");
        for child in visit.children().filter(|_| plies > 0) {
            let is_best = visit.best().is_some_and(|best| std::ptr::eq(best, child));
            let style = if is_best { " [penwidth=3]" } else { "" };
            let child = self.add(child, plies - 1);
            self.text += &format!("    {id} -> {child}{style};\n");
        }
        id
    }
}

/// A label of several lines, in which nothing is an escape or an entity.
fn quoted(lines: &[&str]) -> String {
    let plain = |line: &&str| {
        printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    let lines: Vec<String> = lines.iter().filter(|line| !line.is_empty()).map(plain).collect();
    format!("\"{}\"", lines.join("\\n"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_text() {
        assert_eq!(super::quoted(&["a\"];\\N&lt;", "", "b"]), r#""a\"];\\N&amp;lt;\nb""#);
    }
}
