//! Extended position description: one position a line, with optional counters and operations.

mod operations;

use std::path::Path;

use super::{parse_move, text};
use crate::chess::{Game, Position};
use operations::{Operation, is_opcode};

pub const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_LINE_BYTES: usize = 64 << 10;
const COMMENT_MARKS: [&str; 4] = ["#", "//", ";", "%"];
/// What word processors and web pages make of a lone hyphen.
const TYPESET_DASHES: [char; 3] = ['–', '—', '−'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EpdRecord {
    /// Counted from 1.
    pub line: usize,
    pub position: Position,
    operations: Vec<Operation>,
}

/// Every record of a file, which must have one. The error names the file and the line.
pub fn read(path: &Path) -> Result<Vec<EpdRecord>, String> {
    parse(&text::read(path, MAX_FILE_BYTES)?)
        .map_err(|error| format!("{}: {error}", path.display()))
}

/// Every record of a text, which must have one. The error names the line.
pub fn parse(text: &str) -> Result<Vec<EpdRecord>, String> {
    let records = lines(text)
        .map(|(line, text)| EpdRecord::parse(line, text))
        .collect::<Result<Vec<_>, _>>()?;
    if records.is_empty() { Err("there are no positions".to_string()) } else { Ok(records) }
}

/// The lines that should hold records, with their numbers.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_record =
        |line: &str| !line.is_empty() && !COMMENT_MARKS.iter().any(|mark| line.starts_with(mark));
    (1..).zip(text.lines().map(str::trim)).filter(move |(_, line)| is_record(line))
}

impl EpdRecord {
    pub fn parse(line: usize, text: &str) -> Result<EpdRecord, String> {
        if text.len() > MAX_LINE_BYTES {
            return Err(format!("line {line} is longer than the limit of {MAX_LINE_BYTES} bytes"));
        }
        let (mut fields, rest) = split_fen(text);
        let mut operations = operations::split(rest);
        let written = fields.join(" ").replace(TYPESET_DASHES, "-");
        if fields.len() < 2 {
            return Err(format!("line {line}: `{}` is not a position", text::excerpt(text)));
        }
        fields.resize(fields.len().max(4), "-");
        for (index, opcode, default) in [(4, "hmvc", "0"), (5, "fmvn", "1")] {
            if fields.len() == index {
                fields.push(operands(&operations, opcode).next().unwrap_or(default));
            }
        }
        let side = fields[1].to_ascii_lowercase();
        let fen = [&[fields[0].trim_end_matches('/'), &side], &fields[2..]].concat().join(" ");
        let position = Position::from_fen(&fen.replace(TYPESET_DASHES, "-").replace("--", "-"))
            .map_err(|error| format!("line {line}: {error}, in `{}`", text::excerpt(&written)))?;
        for answer in operations.iter_mut().filter(|it| matches!(&*it.opcode, "bm" | "am")) {
            answer.operands = operations::moves(&position, &answer.operands);
        }
        Ok(EpdRecord { line, position, operations })
    }

    /// The operands of every operation with this opcode, without their quotes. Those of `bm` and
    /// `am` are one word for each move.
    pub fn operands<'a>(&'a self, opcode: &'a str) -> impl Iterator<Item = &'a str> {
        operands(&self.operations, opcode)
    }

    /// The operands of the first operation with this opcode, as one text.
    pub fn text(&self, opcode: &str) -> Option<String> {
        let operation = self.operations.iter().find(|it| it.opcode.eq_ignore_ascii_case(opcode))?;
        Some(operation.operands.join(" "))
    }

    /// The opening that the line stands for in a book: its position, and any `moves` after it.
    pub fn game(&self) -> Result<Game, String> {
        let mut game = Game::new(self.position);
        for word in self.operands("moves") {
            let mv = parse_move(game.position(), word);
            game.push(mv.map_err(|error| format!("line {}: {error}", self.line))?);
        }
        Ok(game)
    }
}

fn operands<'a>(operations: &'a [Operation], opcode: &'a str) -> impl Iterator<Item = &'a str> {
    let named = operations.iter().filter(move |it| it.opcode.eq_ignore_ascii_case(opcode));
    named.flat_map(|operation| operation.operands.iter().map(String::as_str))
}

/// Up to four fields of the position and any counters after them, and the rest of the line.
fn split_fen(line: &str) -> (Vec<&str>, &str) {
    let ends_field = |c: char| c.is_whitespace() || matches!(c, ';' | ',' | '"');
    let is_dash = |c: char| c == '-' || TYPESET_DASHES.contains(&c);
    let starts_operation = |text: &str| {
        is_opcode(text.split(|c| ends_field(c) || c == ':' || c == '=').next().unwrap_or_default())
    };
    // A number, a quote or the word `fen` may come before the board.
    let first_rank = &line[..line.find('/').unwrap_or(0)];
    let mut rest = &line[first_rank.trim_end_matches(|c| !ends_field(c)).len()..];
    let mut fields = Vec::with_capacity(6);
    while fields.len() < 6 {
        rest = rest.trim_start();
        let after_dashes = rest.trim_start_matches(is_dash);
        if fields.len() >= 2 && starts_operation(after_dashes) {
            return (fields, after_dashes);
        }
        let (field, after) = rest.split_at(rest.find(ends_field).unwrap_or(rest.len()));
        let is_counter = field.bytes().all(|byte| byte.is_ascii_digit());
        let is_spare_dash = fields.len() >= 4 && field.chars().all(is_dash);
        if field.is_empty() || fields.len() >= 4 && !is_counter && !is_spare_dash {
            break;
        }
        if is_counter && fields.len() >= 2 {
            fields.resize(fields.len().max(4), "-");
        }
        fields.extend((!is_spare_dash).then_some(field));
        rest = after;
    }
    let is_quoted = first_rank.contains('"');
    (fields, rest.trim_start_matches(|c| matches!(c, ',' | ' ' | '-') || c == '"' && is_quoted))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Rng;

    const BOARD: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";

    fn record(rest: &str) -> EpdRecord {
        EpdRecord::parse(1, &format!("{BOARD}{rest}")).unwrap()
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
    fn the_slips_of_published_suites_are_read() {
        const MIXED: &str = "r3k3/1P6/8/8/8/2n5/1P1B4/RN2K2R";
        let read = |line: &str| {
            let record = EpdRecord::parse(1, &line.replace("BOARD", MIXED)).unwrap();
            let name = |word| match parse_move(&record.position, word) {
                Ok(mv) => mv.uci(false).to_string(),
                Err(_) => word.to_owned(),
            };
            let best: Vec<_> = record.operands("bm").map(name).collect();
            (best.join(" "), record.text("id").unwrap_or_default())
        };
        for (operations, best) in [
            ("bm Rh8 + ; id x", "h1h8"),
            ("bm Rxa8 !! +- ; id x", "a1a8"),
            ("bm 1. Rh8 mate; id x", "h1h8"),
            ("bm 23...Rh8+ {wins at once}; id x", "h1h8"),
            ("bm b8 = Q +, bxa8 N; id x", "b7b8q b7a8n"),
            ("bm N x c3 or B c3/O-O; id x", "b1c3 d2c3 e1g1"),
            ("bm Rh1 - h8 b3 id x", "h1h8 b2b3"),
            ("bm: Rh8 c1 \"a comment\" id \"x\"", "h1h8"),
            ("id \"x\" acd 9 BM=Rh8 am Rh7", "h1h8"),
            ("bm # 3; id x", "#3"),
            ("bm Rh8 # #-2; id x", "h1h8 #-2"),
            ("bm Rh9 Rh8; id x", "Rh9 h1h8"),
        ] {
            assert_eq!(read(&format!("BOARD w K - {operations}")), (best.into(), "x".into()));
        }
        for start in [
            "BOARD w K ",
            "BOARD w ",
            "BOARD/ W K -",
            "BOARD w -- ",
            "BOARD w K - - ",
            "BOARD w K 0 1 - ",
            "12) BOARD w K -; ",
            "fen \"BOARD w K - 0 1\",",
        ] {
            assert_eq!(
                read(&format!("{start}bm Rh8; id x")),
                ("h1h8".into(), "x".into()),
                "{start}"
            );
        }
    }

    #[test]
    fn errors_name_the_line() {
        let late = "r1bq1rk1/ppp2ppp/5n2/2bp4/2NPP3/2P5/PP3PPP/RNBQK2R w KQ z9 bm d5; id \"one\"";
        assert!(parse(late).unwrap_err().ends_with("RNBQK2R w KQ z9`"));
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
