mod conformance;

use super::*;
use crate::chess::Rng;
use crate::personality::Settings;

const SAMPLE: &str = r#"description = "tab\t \u00e9" # comment
extends = 'turochamp'
search = { algorithm = "hybrid", hybrid_depth = 0x3 }
tt.read_depth = -1_0

[ "null_move" ]
recursive = false

[[other.list]]
text = """
one \
   line"""
values = [1.5e3, [inf], 1979-05-27 07:32:00.5+01:00, '''it's''',
]
"#;

fn at<'a>(table: &'a Table, path: &str) -> &'a Value {
    match path.split_once('.') {
        Some((first, rest)) => at(at(table, first).as_table().unwrap(), rest),
        None => table.get(path).unwrap(),
    }
}

#[test]
fn reads_every_kind_of_value() {
    let root = parse(SAMPLE).unwrap();
    assert_eq!(at(&root, "description").as_str(), Some("tab\t é"));
    assert_eq!(at(&root, "search.hybrid_depth").as_integer(), Some(3));
    assert_eq!(at(&root, "tt.read_depth").as_integer(), Some(-10));
    assert_eq!(at(&root, "null_move.recursive"), &Value::Boolean(false));
    let item = at(&root, "other.list").as_array().unwrap()[0].as_table().unwrap();
    assert_eq!(at(item, "text").as_str(), Some("one line"));
    let expected = [
        Value::Float(1500.0),
        Value::Array(vec![Value::Float(f64::INFINITY)]),
        Value::Datetime("1979-05-27 07:32:00.5+01:00".into()),
        Value::String("it's".into()),
    ];
    assert_eq!(at(item, "values").as_array().unwrap(), expected);
    assert_eq!(item.entries().iter().map(|(_, entry)| entry.line).collect::<Vec<_>>(), [10, 13]);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    assert_eq!(parse(format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))), parse(SAMPLE));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases: [(&[u8], _, _); 11] = [
        (b"a = 1\n\na = 2", 3, "`a` conflicts"),
        (b"[a]\n[a]", 2, "`a` conflicts"),
        (b"a = pvs", 1, "text goes in quotes"),
        (b"a = True", 1, "true or false"),
        (b"a = \"C:\\path\"", 1, "invalid escape"),
        (b"\na = '''\n\n", 2, "never closed"),
        ("a = “pvs”".as_bytes(), 1, "typographic quote"),
        (b"# old\ra = 1", 1, "carriage return"),
        (b"a =\xc2\xa01", 1, "no-break space"),
        (b"\n# caf\xe9", 2, "not valid UTF-8"),
        (b"\xff\xfea\0", 1, "UTF-16"),
    ];
    for (text, line, cause) in cases {
        let error = parse(text).unwrap_err();
        assert!(error.line == line && error.message.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn size_and_nesting_are_limited() {
    let nested = |depth: usize| {
        [
            format!("a = {}1{}", "[".repeat(depth - 1), "]".repeat(depth - 1)),
            format!("a = {}1{}", "{a=".repeat(depth - 1), "}".repeat(depth - 1)),
            format!("{}a = 1", "a.".repeat(depth - 1)),
            format!("[{}a]", "a.".repeat(depth - 1)),
        ]
    };
    assert!(nested(MAX_DEPTH).iter().all(|text| parse(text).is_ok()));
    for text in nested(MAX_DEPTH + 1).into_iter().chain(nested(100_000)) {
        assert!(parse(text).unwrap_err().message.contains("limit of 64 levels"));
    }
    assert!(parse(" ".repeat(MAX_BYTES)).is_ok());
    assert!(parse(" ".repeat(MAX_BYTES + 1)).unwrap_err().message.contains("limit of 1 MiB"));
}

#[test]
fn any_quoted_text_reads_back() {
    let text: String = ('\0'..='\u{17f}').chain(['\u{2028}', '\u{feff}', '♞']).collect();
    let root = parse(format!("a = {}", quote(&text))).unwrap();
    assert_eq!(at(&root, "a").as_str(), Some(&*text));
}

#[test]
fn random_bytes_and_damaged_files_are_read_or_refused_at_a_real_line() {
    let mut rng = Rng::new(1);
    let mut accepted = 0;
    for round in 0..20_000 {
        let mut bytes = SAMPLE.as_bytes()[..=rng.below(SAMPLE.len())].to_vec();
        let edits = if round % 10 == 0 { bytes.len() } else { rng.below(4) };
        for _ in 0..edits {
            let place = rng.below(bytes.len());
            match rng.below(4) {
                0 => bytes[place] = rng.next_u64() as u8,
                1 => drop(bytes.splice(place..place, "é♞".bytes())),
                _ => bytes.insert(place, rng.pick(SAMPLE.as_bytes()).unwrap()),
            }
        }
        match parse(&bytes) {
            Ok(_) => accepted += u32::from(Settings::from_text(decode(&bytes).unwrap()).is_ok()),
            Err(error) => assert!(error.line <= bytes.split(|&byte| byte == b'\n').count()),
        }
    }
    assert!(accepted > 100, "the damage should leave some personalities valid");
}
