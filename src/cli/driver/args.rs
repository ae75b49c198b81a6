//! A command's arguments, checked against its declaration.

use std::fmt::Display;

use super::flag::{Declaration, Flag, Role};
use super::{Command, Failure, Result, help};

#[derive(Clone)]
pub struct Args {
    pub command: &'static Command,
    /// The arguments that are not flags. Their number is within the declared range.
    pub operands: Vec<String>,
    given: Vec<(Declaration, String)>,
}

/// Whether the words ask for help, which comes before any mistake in them.
pub fn wants_help(words: &[impl AsRef<str>]) -> bool {
    let mut flags = words.iter().map(AsRef::as_ref).take_while(|&word| word != "--");
    flags.any(|word| matches!(word, "--help" | "-h"))
}

/// A dash before a digit begins a negative number, not a flag.
fn is_flag(word: &str) -> bool {
    word.strip_prefix('-')
        .is_some_and(|rest| rest.starts_with(|c: char| c == '-' || c.is_alphabetic()))
}

impl Args {
    /// `words` follow the command's name.
    pub fn parse(command: &'static Command, words: &[impl AsRef<str>]) -> Result<Self> {
        let mut args = Self { command, operands: Vec::new(), given: Vec::new() };
        let mut words = words.iter().map(AsRef::as_ref);
        while let Some(word) = words.next() {
            match word {
                "--" => args.operands.extend(words.by_ref().map(str::to_owned)),
                _ if is_flag(word) => args.read_flag(word, &mut words)?,
                _ => args.operands.push(word.to_owned()),
            }
        }
        args.check_operand_count()?;
        args.check_company()?;
        Ok(args)
    }

    fn read_flag<'a>(&mut self, word: &'a str, rest: &mut impl Iterator<Item = &'a str>) -> Result {
        let (spelling, attached) =
            word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let flag = spelling.strip_prefix("--").and_then(|name| self.command.flag(name));
        let flag = flag.ok_or_else(|| help::unknown_flag(self.command, spelling))?;
        let value = match (flag.placeholder, attached) {
            (None, None) => "",
            (None, Some(_)) => return Err(Failure::usage(format!("{spelling} takes no value"))),
            (Some(placeholder), _) => attached
                .or_else(|| rest.next().filter(|value| !value.starts_with("--")))
                .filter(|value| !value.is_empty())
                .ok_or_else(|| {
                    Failure::usage(format!("{spelling} needs a value: {spelling} {placeholder}"))
                })?,
        };
        if !flag.is_repeatable && self.is_given(flag.name) {
            return Err(Failure::usage(format!("{spelling} is given more than once")));
        }
        self.given.push((flag, value.to_owned()));
        Ok(())
    }

    fn check_operand_count(&self) -> Result {
        let Command { name, operands, operand_count, .. } = self.command;
        if self.operands.len() < *operand_count.start() {
            return Err(Failure::usage(format!("too few arguments: darkswitch {name} {operands}")));
        }
        let limit = *operand_count.end();
        match self.operands.get(limit) {
            Some(_) if operands.contains("...") => Err(Failure::usage(format!(
                "`{name}` takes at most {limit} arguments ({operands}), not {}",
                self.operands.len()
            ))),
            Some(surplus) => Err(Failure::usage(format!("unexpected argument `{surplus}`"))),
            None => Ok(()),
        }
    }

    /// Refuses flags that contradict each other, and any that would do nothing.
    fn check_company(&self) -> Result {
        for (flag @ Declaration { name, .. }, _) in &self.given {
            if let Some(other) = flag.excludes.iter().find(|other| self.is_given(other)) {
                return Err(Failure::usage(format!(
                    "--{name} and --{other} cannot be used together"
                )));
            } else if let Some(needed) = self.unmet_needs(flag) {
                return Err(Failure::usage(format!("--{name} needs --{}", needed.join(" or --"))));
            }
        }
        Ok(())
    }

    /// A flag that has a default meets a need, as long as its own needs are met.
    fn unmet_needs(&self, flag: &Declaration) -> Option<&'static [&'static str]> {
        if flag.needs.is_empty() || flag.needs.iter().any(|needed| self.is_given(needed)) {
            return None;
        }
        let needed = self.command.flag(flag.needs[0]).filter(|needed| needed.default.is_some());
        needed.map_or(Some(flag.needs), |needed| self.unmet_needs(&needed))
    }

    fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.given.iter().filter(move |(flag, _)| flag.name == name).map(|(_, text)| text.as_str())
    }

    pub fn is_given(&self, name: &str) -> bool {
        self.texts(name).next().is_some()
    }

    pub fn has<T>(&self, flag: Flag<T>) -> bool {
        self.is_given(flag.declaration.name)
    }

    /// The value given, or else this command's default, if it has one.
    pub fn get<T>(&self, flag: Flag<T>) -> Result<Option<T>> {
        self.read_with(flag.declaration.name, flag.read)
    }

    /// As [`Self::get`], for a flag that this command gives a default.
    pub fn value<T>(&self, flag: Flag<T>) -> Result<T> {
        Ok(self.get(flag)?.expect("the flag has a default"))
    }

    /// Every value of a repeatable flag, in the order given.
    pub fn all<T>(&self, flag: Flag<T>) -> Result<Vec<T>> {
        self.read_each(flag.declaration.name, flag.read)
    }

    /// As [`Self::get`], for a value that cannot be read without the rest of the command.
    pub fn read_with<T, E: Display>(
        &self,
        name: &str,
        mut read: impl FnMut(&str) -> std::result::Result<T, E>,
    ) -> Result<Option<T>> {
        let text = self.texts(name).next().or_else(|| self.command.flag(name)?.default);
        text.map(|text| read(text).map_err(|why| refusal(name, text, why))).transpose()
    }

    /// As [`Self::all`], for values that cannot be read without the rest of the command.
    pub fn read_each<T, E: Display>(
        &self,
        name: &str,
        mut read: impl FnMut(&str) -> std::result::Result<T, E>,
    ) -> Result<Vec<T>> {
        self.texts(name).map(|text| read(text).map_err(|why| refusal(name, text, why))).collect()
    }

    /// The flags that were given, with their values.
    pub fn given(&self) -> &[(Declaration, String)] {
        &self.given
    }

    /// These arguments with only the flags that `is_kept`.
    pub fn keeping(&self, is_kept: impl Fn(&Declaration) -> bool) -> Self {
        let mut kept = self.clone();
        kept.given.retain(|(flag, _)| is_kept(flag));
        kept
    }

    /// The flags and their values, as words.
    pub fn flag_words(&self) -> Vec<String> {
        let words = |(Declaration { name, .. }, value): &(_, String)| match value.as_str() {
            "" => vec![format!("--{name}")],
            _ if value.starts_with("--") => vec![format!("--{name}={value}")],
            _ => vec![format!("--{name}"), value.clone()],
        };
        self.given.iter().flat_map(words).collect()
    }

    /// The command from its name on, with the flags that have one of these roles.
    pub fn words(&self, roles: &[Role]) -> Vec<String> {
        let name = vec![self.command.name.to_owned()];
        let flags = self.keeping(|flag| roles.contains(&flag.role)).flag_words();
        if self.operands.iter().any(|word| is_flag(word)) {
            [name, flags, vec!["--".to_owned()], self.operands.clone()].concat()
        } else {
            [name, self.operands.clone(), flags].concat()
        }
    }
}

fn refusal(name: &str, text: &str, why: impl Display) -> Failure {
    Failure::usage(format!("--{name} {text}: {why}"))
}

#[cfg(test)]
mod tests {
    use super::super::{FORMS, Output, SourceUse, number};
    use super::*;

    const GAMES: Flag<u64> = Flag::new("games", "N", "", |text| number(text, 1..=5000));
    const SPRT: Flag<String> = Flag::text("sprt", "ELO0,ELO1", "");
    const OPTION: Flag<String> = Flag::text("option", "NAME=VALUE", "").repeatable();

    static DEMO: Command = Command {
        name: "demo",
        summary: "",
        operands: "A [B]",
        operand_count: 1..=2,
        details: "",
        flags: &[
            &FORMS,
            &GAMES.default("100").needs(&["sprt"]),
            &Flag::switch("pairs", "").needs(&["games"]),
            &Flag::switch("jobs", ""),
            &SPRT,
            &OPTION,
        ],
        examples: &[],
        source: SourceUse::None,
        run: |_, _| Ok(Output::default()),
    };

    fn parse(line: &str) -> Result<Args> {
        Args::parse(&DEMO, &line.split(' ').collect::<Vec<_>>())
    }

    #[test]
    fn both_spellings_negative_values_and_repeats() {
        let args =
            parse("--games=2_000 a --sprt -5,0 --option Hash=8 --option=Threads=2 -- --json")
                .unwrap();
        assert_eq!(args.operands, ["a", "--json"]);
        assert_eq!(args.get(GAMES).unwrap(), Some(2000));
        assert_eq!(args.get(SPRT).unwrap().unwrap(), "-5,0");
        assert_eq!(args.all(OPTION).unwrap(), ["Hash=8", "Threads=2"]);
        assert!(!args.is_given("json"));
    }

    #[test]
    fn the_default_in_the_help_is_the_one_that_is_read() {
        assert_eq!(parse("a").unwrap().value(GAMES).unwrap(), 100);
        assert!(help::command(&DEMO).contains("(default: 100)"));
    }

    #[test]
    fn mistakes_are_named() {
        for (line, expected) in [
            ("a --gmaes 2", "did you mean `--games`?"),
            ("a -games 2", "did you mean `--games`?"),
            ("a -concurrency 2", "fastchess's -concurrency is --jobs"),
            ("a -rounds 2", "--games"),
            ("a --games", "--games needs a value"),
            ("a --games --json", "--games needs a value"),
            ("a --games 1 --games 2", "more than once"),
            ("a --json=yes", "takes no value"),
            ("--json", "too few arguments"),
            ("a b c", "unexpected argument `c`"),
            ("a --json --markdown", "together"),
            ("a --csv --json", "together"),
            ("a --pairs", "--pairs needs --sprt"),
        ] {
            let failure = parse(line).err().unwrap();
            assert!(failure.message().contains(expected), "{line}: {}", failure.message());
        }
        assert!(!parse("a --svg").err().unwrap().message().contains("did you mean"));
        assert!(wants_help(&["--nonsense", "-h"]) && !wants_help(&["--", "-h"]));
    }

    #[test]
    fn numbers_keep_to_their_range() {
        assert_eq!(number("0", 1..=9).unwrap_err(), "expected a whole number from 1 to 9");
        assert_eq!(number("nan", 0.0..=1.0).unwrap_err(), "expected a number from 0 to 1");
    }
}
