//! The manual against the source that it quotes.

use std::fs;
use std::path::Path;

fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect()
}

fn all_source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| all_source(&entry.unwrap().path())).collect(),
        Err(_) => without_blanks(&fs::read_to_string(path).unwrap_or_default()),
    }
}

#[test]
fn the_worked_examples_are_the_engines_own_code() {
    let (page, source) = (include_str!("../../docs/extending.md"), all_source(Path::new("src")));
    let examples: Vec<&str> =
        page.split("```rust").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert!(source.contains(&without_blanks(example)), "not in src/: {example}");
    }
}
