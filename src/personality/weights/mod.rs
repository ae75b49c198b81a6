//! The weights of the classical evaluation, and the file that holds them.
//!
//! A file is `format = 1` and then any terms, each as `name =` and its `middlegame/endgame` pairs.
//! A term that the file leaves out keeps its built-in weights.

mod terms;

pub use terms::{Term, Unit, WEIGHT_COUNT};

use std::fmt;

const FORMAT: u32 = 1;
/// The largest weight of either sign; it keeps every sum of the evaluation from overflowing.
pub const MAX_WEIGHT: i32 = 5000;
const MAX_BYTES: usize = 1 << 20;

/// A middlegame and an endgame weight for every entry of every term, in the order of `Term::ALL`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(pub [(i32, i32); WEIGHT_COUNT]);

impl Weights {
    pub fn built_in() -> Self {
        let mut weights = [(0, 0); WEIGHT_COUNT];
        let values = Term::ALL.iter().flat_map(|term| term.built_in());
        weights.iter_mut().zip(values).for_each(|(weight, value)| *weight = value);
        Self(weights)
    }

    /// The weights of a personality, whose file was checked when the personality was read.
    pub fn from_checked(text: Option<&str>) -> Self {
        text.map_or_else(Self::built_in, |text| parse(text).expect("a checked weights file"))
    }

    pub fn of(&self, term: Term) -> &[(i32, i32)] {
        &self.0[term.range()]
    }
}

/// The file's text.
impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "format = {FORMAT}")?;
        for &term in Term::ALL {
            write!(f, "\n# {}\n{} =", term.meaning(), term.name())?;
            let is_table = self.of(term).len() > term.columns();
            for row in self.of(term).chunks(term.columns()) {
                f.write_str(if is_table { "\n" } else { "" })?;
                for (middlegame, endgame) in row {
                    let width = if is_table { 9 } else { 0 };
                    write!(f, " {:>width$}", format!("{middlegame}/{endgame}"))?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeightsError {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl fmt::Display for WeightsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// A `name =` with the words that follow it, and the line of each.
struct Assignment<'a> {
    line: usize,
    name: &'a str,
    words: Vec<(usize, &'a str)>,
}

fn refuse<T>(line: usize, message: String) -> Result<T, WeightsError> {
    Err(WeightsError { line, message })
}

/// Text from the file, short and harmless enough for a message.
fn quoted(text: &str) -> String {
    format!("`{}`", text.chars().take(40).flat_map(char::escape_debug).collect::<String>())
}

pub fn parse(text: &str) -> Result<Weights, WeightsError> {
    if text.len() > MAX_BYTES {
        return refuse(1, format!("a weights file has at most {MAX_BYTES} bytes"));
    }
    let assignments = assignments(text)?;
    check_format(assignments.first())?;
    let mut weights = Weights::built_in();
    let mut seen = Vec::new();
    for Assignment { line, name, words } in &assignments[1..] {
        let Some(&term) = Term::ALL.iter().find(|term| term.name() == *name) else {
            return refuse(*line, format!("the evaluation has no term {}", quoted(name)));
        };
        if seen.contains(&term) {
            return refuse(*line, format!("`{name}` is given twice"));
        }
        seen.push(term);
        let pairs: Vec<_> = words.iter().map(pair).collect::<Result<_, _>>()?;
        let wanted = term.range().len();
        let found = pairs.len();
        if found != wanted {
            return refuse(*line, format!("`{name}` takes {wanted} weight(s), but has {found}"));
        }
        weights.0[term.range()].copy_from_slice(&pairs);
    }
    Ok(weights)
}

fn assignments(text: &str) -> Result<Vec<Assignment<'_>>, WeightsError> {
    let mut assignments: Vec<Assignment> = Vec::new();
    for (line, text) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let mut values = text.split('#').next().unwrap_or_default();
        if let Some((name, rest)) = values.split_once('=') {
            assignments.push(Assignment { line, name: name.trim(), words: Vec::new() });
            values = rest;
        }
        let words = values.split(|c: char| c.is_whitespace() || c == ',');
        for word in words.filter(|word| !word.is_empty()) {
            let Some(assignment) = assignments.last_mut() else {
                return refuse(line, format!("expected `format = {FORMAT}`, not {}", quoted(word)));
            };
            assignment.words.push((line, word));
        }
    }
    Ok(assignments)
}

fn check_format(first: Option<&Assignment>) -> Result<(), WeightsError> {
    let line = first.map_or(1, |assignment| assignment.line);
    let stated =
        first.filter(|assignment| assignment.name == "format" && assignment.words.len() == 1);
    match stated.and_then(|assignment| assignment.words[0].1.parse::<u32>().ok()) {
        Some(FORMAT) => Ok(()),
        Some(newer) if newer > FORMAT => refuse(
            line,
            format!("format {newer} is newer than this darkswitch, which reads {FORMAT}"),
        ),
        _ => refuse(line, format!("a weights file starts with `format = {FORMAT}`")),
    }
}

fn pair(&(line, word): &(usize, &str)) -> Result<(i32, i32), WeightsError> {
    let in_range = |weight: &i32| (-MAX_WEIGHT..=MAX_WEIGHT).contains(weight);
    let weight = |text: &str| text.parse().ok().filter(in_range);
    let pair = word.split_once('/').and_then(|(first, second)| weight(first).zip(weight(second)));
    let expected = "middlegame/endgame, such as `12/-5`, with whole numbers";
    pair.map_or_else(
        || refuse(line, format!("{} is not {expected} within ±{MAX_WEIGHT}", quoted(word))),
        Ok,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_weights_read_back() {
        let mut weights = Weights::built_in();
        (0..).zip(&mut weights.0).for_each(|(at, weight)| *weight = (at - 300, -3 * at));
        assert_eq!(parse(&weights.to_string()), Ok(weights));
    }

    #[test]
    fn missing_terms_keep_their_built_in_weights() {
        let text = "\u{feff}# mine\r\nformat=1\r\n\r\n isolated =\t1/2, # closed\r\n -3/+4\r\n";
        let mut expected = Weights::built_in();
        expected.0[Term::Isolated.range()].copy_from_slice(&[(1, 2), (-3, 4)]);
        assert_eq!(parse(text), Ok(expected));
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        for (text, line, cause) in [
            ("", 1, "starts with `format = 1`"),
            ("\ntempo = 1/1", 2, "starts with `format = 1`"),
            ("1/1", 1, "expected `format = 1`"),
            ("format = 2\nnew = thing", 1, "newer"),
            ("format = 1\ntempi = 1/1", 2, "no term `tempi`"),
            ("format = 1\ntempo = 1/1\ntempo = 1/1", 3, "twice"),
            ("format = 1\nisolated = 1/1", 2, "takes 2 weight(s), but has 1"),
            ("format = 1\nisolated = 1/1\n 1.5/2", 3, "`1.5/2` is not"),
            ("format = 1\ntempo = 5001/0", 2, "±5000"),
            (&"#".repeat(MAX_BYTES + 1), 1, "at most"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.line == line && error.message.contains(cause), "{error}");
        }
    }
}
