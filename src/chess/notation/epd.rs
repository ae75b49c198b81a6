//! Extended position description: one position a line, with optional counters and operations.

use std::path::Path;

use super::text;
use crate::chess::Position;

pub const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_LINE_BYTES: usize = 64 << 10;
const COMMENT_MARKS: [&str; 4] = ["#", "//", ";", "%"];
const QUOTES: [char; 3] = ['"', '“', '”'];
/// What word processors and web pages make of a lone hyphen.
const TYPESET_DASHES: [char; 3] = ['–', '—', '−'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Counted from 1.
    pub line: usize,
    pub position: Position,
    /// Each is an opcode and its operands. Free text passes for an operation that nobody asks for.
    operations: Vec<Vec<String>>,
}

/// Every record of a file, which must have one. The error names the file and the line.
pub fn read(path: &Path) -> Result<Vec<Record>, String> {
    parse(&text::read(path, MAX_FILE_BYTES)?)
        .map_err(|error| format!("{}: {error}", path.display()))
}

/// Every record of a text, which must have one. The error names the line.
pub fn parse(text: &str) -> Result<Vec<Record>, String> {
    let records =
        lines(text).map(|(line, text)| Record::parse(line, text)).collect::<Result<Vec<_>, _>>()?;
    if records.is_empty() { Err("there are no positions".to_string()) } else { Ok(records) }
}

/// The lines that should hold records, with their numbers.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_record =
        |line: &str| !line.is_empty() && !COMMENT_MARKS.iter().any(|mark| line.starts_with(mark));
    (1..).zip(text.lines().map(str::trim)).filter(move |(_, line)| is_record(line))
}

impl Record {
    pub fn parse(line: usize, text: &str) -> Result<Record, String> {
        if text.len() > MAX_LINE_BYTES {
            return Err(format!("line {line} is longer than the limit of {MAX_LINE_BYTES} bytes"));
        }
        let (mut fields, rest) = split_fen(text);
        let operations = split_operations(rest);
        if fields.len() >= 4 {
            for (index, opcode, default) in [(4, "hmvc", "0"), (5, "fmvn", "1")] {
                if fields.len() == index {
                    fields.push(operands(&operations, opcode).next().unwrap_or(default));
                }
            }
        }
        let position = Position::from_fen(&fields.join(" ").replace(TYPESET_DASHES, "-"))
            .map_err(|error| format!("line {line}: {error}, in `{}`", text::excerpt(text)))?;
        Ok(Record { line, position, operations })
    }

    /// The operands of every operation with this opcode, without their quotes.
    pub fn operands<'a>(&'a self, opcode: &'a str) -> impl Iterator<Item = &'a str> {
        operands(&self.operations, opcode)
    }

    /// The operands of the first operation with this opcode, as one text.
    pub fn text(&self, opcode: &str) -> Option<String> {
        let operation =
            self.operations.iter().find(|words| words[0].eq_ignore_ascii_case(opcode))?;
        Some(operation[1..].join(" "))
    }
}

fn operands<'a>(operations: &'a [Vec<String>], opcode: &'a str) -> impl Iterator<Item = &'a str> {
    // Published suites have `bm bm Bf4`, so a repeated opcode is no operand.
    let is_opcode = move |word: &str| word.eq_ignore_ascii_case(opcode);
    let named = operations.iter().filter(move |words| is_opcode(&words[0]));
    named.flat_map(move |words| {
        words.iter().map(String::as_str).skip_while(move |word| is_opcode(word))
    })
}

/// The four fields of the position and any counters after them, and the rest of the line.
fn split_fen(mut rest: &str) -> (Vec<&str>, &str) {
    let mut fields = Vec::with_capacity(6);
    while fields.len() < 6 {
        rest = rest.trim_start();
        let end = rest.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(rest.len());
        let (field, after) = rest.split_at(end);
        if field.is_empty() || fields.len() >= 4 && !field.bytes().all(|byte| byte.is_ascii_digit())
        {
            break;
        }
        fields.push(field);
        rest = after;
    }
    (fields, rest)
}

fn split_operations(text: &str) -> Vec<Vec<String>> {
    let (mut operations, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    let mut chars = text.chars().chain([';']).peekable();
    while let Some(c) = chars.next() {
        if c != ';' && !c.is_whitespace() && !QUOTES.contains(&c) {
            word.push(c);
            continue;
        }
        words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
        if QUOTES.contains(&c) {
            words.push(quoted(&mut chars, c));
        }
        if (c == ';' || chars.peek().is_none()) && !words.is_empty() {
            operations.push(std::mem::take(&mut words));
        }
    }
    operations
}

/// The text up to the quote that closes `opening`, or to the end of the line.
fn quoted(chars: &mut std::iter::Peekable<impl Iterator<Item = char>>, opening: char) -> String {
    let mut text = String::new();
    while let Some(c) = chars.next() {
        match c {
            '"' => return text,
            '”' if opening != '"' => return text,
            '\\' => text.push(chars.next_if(|next| matches!(next, '"' | '\\')).unwrap_or(c)),
            _ => text.push(c),
        }
    }
    text.trim_end_matches(';').to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Rng;

    const BOARD: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";

    fn record(rest: &str) -> Record {
        Record::parse(1, &format!("{BOARD}{rest}")).unwrap()
    }

    #[test]
    fn counters_come_from_fields_or_operations() {
        for rest in
            [" 3 40", " 3 40;D1 20", "\t3\t40 bm Ra8", " hmvc 3; fmvn 40;", "; fmvn 40; hmvc 3"]
        {
            assert_eq!(record(rest).position.fen(), format!("{BOARD} 3 40"), "{rest}");
        }
        assert_eq!(parse(&BOARD.replace('-', "–")), Ok(vec![record("")]));
        assert_eq!(record(";").position.fen(), format!("{BOARD} 0 1"));
    }

    #[test]
    fn strings_keep_their_semicolons_and_free_text_does_no_harm() {
        let record =
            record(r#" bm bm Ra8# Ra7; c0 "easy; \"one\" move"; id “a b”; post by Tim, id "other"#);
        assert_eq!(record.operands("bm").collect::<Vec<_>>(), ["Ra8#", "Ra7"]);
        assert_eq!(record.text("c0").unwrap(), r#"easy; "one" move"#);
        assert_eq!(record.text("id").unwrap(), "a b");
        assert_eq!(record.text("am"), None);
    }

    #[test]
    fn errors_name_the_line() {
        let error = parse(&format!("# title\n\n{BOARD}\n8/8 w - -\n")).unwrap_err();
        assert!(error.starts_with("line 4: the board has 2 ranks"), "{error}");
        assert_eq!(parse("// nothing\n").unwrap_err(), "there are no positions");
        assert!(parse(&"x".repeat(MAX_LINE_BYTES + 1)).unwrap_err().contains("limit"));
    }

    #[test]
    fn damaged_records_never_panic() {
        let mut rng = Rng::new(6);
        let mut damaged = || {
            let mut bytes = format!("{BOARD} 3 40 bm Ra8#; id \"é; \\\"x\"; hmvc 3;").into_bytes();
            for _ in 0..=rng.below(5) {
                let noise = [rng.next_u64() as u8, rng.pick(b" ;\"\\\n9").unwrap()];
                let place = rng.below(bytes.len());
                bytes[place] = rng.pick(&noise).unwrap();
            }
            text::decode(&bytes).and_then(|text| parse(&text)).map(|records| records[0].text("id"))
        };
        assert!((0..20_000).filter(|_| damaged().is_ok()).count() > 1000);
    }
}
