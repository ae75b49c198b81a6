//! The help pages, and the examples in them.

use crate::support::Desk;

/// The indented lines under a heading of a help page.
fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let lines = help.lines().skip_while(|line| *line != heading).skip(1);
    lines.map_while(|line| line.strip_prefix("  ")).collect()
}

#[test]
fn a_misspelt_command_gets_a_hint() {
    Desk::new().fails("mtach", 2, "did you mean `match`?");
}

#[test]
fn every_command_has_examples_that_parse() {
    let desk = Desk::new();
    let overview = desk.succeeds("--help").stdout;
    let commands = section(&overview, "Commands:");
    assert!(commands.len() >= 20);
    for name in commands.iter().filter_map(|line| line.split(' ').next()) {
        let help = desk.succeeds(&format!("{name} --help")).stdout;
        let examples = section(&help, "Examples:");
        assert!(!examples.is_empty(), "{name} has no example");
        for example in examples {
            let line = example.split(['#', '>', '|']).next().unwrap().trim();
            let line = line.strip_prefix("darkswitch ").filter(|line| line.starts_with(name));
            // The source is chosen once the arguments are accepted, and before any work.
            let line = format!("{} --source absent", line.expect(example));
            desk.fails(&line, 2, "expected a darkswitch checkout");
        }
    }
}
