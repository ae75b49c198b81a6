//! A command's arguments, checked against its declaration.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use super::{Command, Failure, Flag, Result, help};
use crate::lab::output::table::Markup;
use crate::lab::store::origin::shell_line;

const MAX_JOBS: usize = 1024;

pub enum Request {
    Help,
    Run(Args),
}

/// The form in which a command prints its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Tables(Markup),
}

pub struct Args {
    command: &'static Command,
    operands: Vec<String>,
    flags: Vec<(&'static str, String)>,
}

pub fn is_help(word: &str) -> bool {
    matches!(word, "--help" | "-h")
}

/// A dash before a digit begins a negative number, not a flag.
fn is_flag(word: &str) -> bool {
    word.strip_prefix('-')
        .is_some_and(|rest| rest.starts_with(|c: char| c == '-' || c.is_alphabetic()))
}

impl Request {
    pub fn parse(command: &'static Command, words: &[&str]) -> Result<Request> {
        let mut halves = words.splitn(2, |&word| word == "--");
        let (words, literal) =
            (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
        if words.iter().any(|word| is_help(word)) {
            return Ok(Request::Help);
        }
        let mut args = Args { command, operands: Vec::new(), flags: Vec::new() };
        let mut words = words.iter().copied();
        while let Some(word) = words.next() {
            if is_flag(word) {
                args.read_flag(word, &mut words)?;
            } else {
                args.operands.push(word.to_string());
            }
        }
        args.operands.extend(literal.iter().map(ToString::to_string));
        args.check_operand_count()?;
        Ok(Request::Run(args))
    }
}

impl Args {
    fn read_flag<'a>(&mut self, word: &'a str, rest: &mut impl Iterator<Item = &'a str>) -> Result {
        let (spelling, attached) =
            word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let flag = self.declared(spelling)?;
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
        if !flag.repeatable && self.has(flag.name) {
            return Err(Failure::usage(format!("{spelling} is given more than once")));
        }
        self.flags.push((flag.name, value.to_string()));
        Ok(())
    }

    fn declared(&self, spelling: &str) -> Result<&'static Flag> {
        let flags = self.command.flags;
        flags.iter().find(|flag| spelling.strip_prefix("--") == Some(flag.name)).ok_or_else(|| {
            let known: Vec<String> = flags.iter().map(|flag| format!("--{}", flag.name)).collect();
            let hint = help::did_you_mean(spelling, known.iter().map(String::as_str));
            Failure::usage(format!("`{}` has no flag `{spelling}`{hint}", self.command.name))
        })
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

    /// The arguments that are not flags. Their number is within the declared range.
    pub fn operands(&self) -> &[String] {
        &self.operands
    }

    pub fn has(&self, name: &str) -> bool {
        self.text(name).is_some()
    }

    /// Every value of a repeatable flag, in the order given.
    pub fn all(&self, name: &str) -> Vec<&str> {
        debug_assert!(
            self.command.flags.iter().any(|flag| flag.name == name),
            "--{name} is not declared"
        );
        self.given(name).collect()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.all(name).pop()
    }

    pub fn path(&self, name: &str) -> Option<&Path> {
        self.text(name).map(Path::new)
    }

    /// The value as `read` understands it. Its error is reported with the flag and the text.
    pub fn parsed<T, E: Display>(
        &self,
        name: &str,
        read: impl FnOnce(&str) -> std::result::Result<T, E>,
    ) -> Result<Option<T>> {
        let read =
            |text| read(text).map_err(|error| Failure::usage(format!("--{name} {text}: {error}")));
        self.text(name).map(read).transpose()
    }

    pub fn number<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.parsed(name, |text| number(text, range))
    }

    /// The value that goes with the name given, among `choices`.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.parsed(name, |text| {
            let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
            let chosen = choices.iter().find(|&&(name, _)| name == text);
            chosen
                .map(|&(_, value)| value)
                .ok_or_else(|| format!("expected one of {}", names.join(", ")))
        })
    }

    /// Refuses more than one of `names`.
    pub fn exclusive(&self, names: &[&str]) -> Result {
        match names.iter().filter(|name| self.has(name)).collect::<Vec<_>>()[..] {
            [first, second, ..] => {
                Err(Failure::usage(format!("--{first} and --{second} cannot be used together")))
            }
            _ => Ok(()),
        }
    }

    /// For a command that declares [`Flag::JSON`] and [`Flag::MARKDOWN`].
    pub fn format(&self) -> Result<Format> {
        self.exclusive(&["json", "markdown"])?;
        let markup = if self.has("markdown") { Markup::Markdown } else { Markup::Text };
        Ok(if self.has("json") { Format::Json } else { Format::Tables(markup) })
    }

    /// The arguments of `command` in a run's record, which no user has just typed.
    pub fn parse(command: &'static Command, words: &[String]) -> Result<Self> {
        match Request::parse(command, &words.iter().map(String::as_str).collect::<Vec<_>>())? {
            Request::Run(args) => Ok(args),
            Request::Help => Err("the recorded command only asks for help".into()),
        }
    }

    pub fn command_name(&self) -> &'static str {
        self.command.name
    }

    /// Replaces the value of a flag.
    pub fn set(&mut self, name: &str, value: &str) -> Result {
        let name = self.declared(&format!("--{name}"))?.name;
        self.flags.retain(|(other, _)| *other != name);
        self.flags.push((name, value.to_owned()));
        Ok(())
    }

    /// As [`Self::all`], for a flag that the command need not have.
    pub fn given<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.flags.iter().filter(move |(flag, _)| *flag == name).map(|(_, value)| value.as_str())
    }

    /// The flags and their values as words, except for those named.
    pub fn flag_words(&self, left_out: &[&str]) -> Vec<String> {
        let words = |(name, value): &(&str, String)| match value.as_str() {
            "" => vec![format!("--{name}")],
            _ if value.starts_with("--") => vec![format!("--{name}={value}")],
            _ => vec![format!("--{name}"), value.clone()],
        };
        self.flags.iter().filter(|(name, _)| !left_out.contains(name)).flat_map(words).collect()
    }

    /// The whole command, from its name on.
    pub fn words_without(&self, flags: &[&str]) -> Vec<String> {
        let (name, flags) = (vec![self.command.name.to_owned()], self.flag_words(flags));
        if self.operands.iter().any(|word| is_flag(word)) {
            [name, flags, vec!["--".to_owned()], self.operands.clone()].concat()
        } else {
            [name, self.operands.clone(), flags].concat()
        }
    }

    /// The command as a shell would read it, without the flags that change no result.
    pub fn command_line(&self) -> String {
        shell_line(&self.words_without(&["jobs", "json", "markdown"]))
    }

    /// `--jobs`, which defaults to the number of processors.
    pub fn jobs(&self) -> Result<usize> {
        let processors = || std::thread::available_parallelism().map_or(1, usize::from);
        Ok(self.number("jobs", 1..=MAX_JOBS)?.unwrap_or_else(processors))
    }
}

/// A number within `range`; underscores may group its digits.
pub fn number<T>(text: &str, range: RangeInclusive<T>) -> std::result::Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    text.trim().replace('_', "").parse().ok().filter(|value| range.contains(value)).ok_or_else(
        || {
            let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
            format!("expected a {kind} from {} to {}", range.start(), range.end())
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    static DEMO: Command = Command {
        name: "demo",
        summary: "",
        operands: "A [B]",
        operand_count: 1..=2,
        details: "",
        flags: &[
            Flag::JSON,
            Flag::MARKDOWN,
            Flag::value("games", "N", ""),
            Flag::value("sprt", "ELO0,ELO1", ""),
            Flag::repeated("option", "NAME=VALUE", ""),
        ],
        examples: &[],
        run: |_| Ok(()),
    };

    fn parse(line: &str) -> Result<Args> {
        match Request::parse(&DEMO, &line.split(' ').collect::<Vec<_>>())? {
            Request::Run(args) => Ok(args),
            Request::Help => Err("help".into()),
        }
    }

    #[test]
    fn both_spellings_negative_values_and_repeats() {
        let args =
            parse("--games=2_000 a --sprt -5,0 --option Hash=8 --option=Threads=2 -- --json")
                .unwrap();
        assert_eq!(args.operands(), ["a", "--json"]);
        assert_eq!(args.number("games", 1..=5000).unwrap(), Some(2000));
        assert_eq!(args.text("sprt"), Some("-5,0"));
        assert_eq!(args.all("option"), ["Hash=8", "Threads=2"]);
        assert!(!args.has("json"));
    }

    #[test]
    fn mistakes_are_named() {
        for (line, expected) in [
            ("a --gmaes 2", "did you mean `--games`?"),
            ("a -games 2", "did you mean `--games`?"),
            ("a --games", "--games needs a value"),
            ("a --games --json", "--games needs a value"),
            ("a --games 1 --games 2", "more than once"),
            ("a --json=yes", "takes no value"),
            ("--json", "too few arguments"),
            ("a b c", "unexpected argument `c`"),
            ("--nonsense -h", "help"),
        ] {
            let failure = parse(line).err().unwrap();
            assert!(failure.message().contains(expected), "{line}: {}", failure.message());
        }
    }

    #[test]
    fn there_is_one_output_format() {
        let format = |line| parse(line).unwrap().format();
        assert_eq!(format("a").unwrap(), Format::Tables(Markup::Text));
        assert_eq!(format("a --markdown").unwrap(), Format::Tables(Markup::Markdown));
        assert_eq!(format("a --json").unwrap(), Format::Json);
        assert!(format("a --json --markdown").unwrap_err().message().contains("together"));
    }

    #[test]
    fn numbers_keep_to_their_range() {
        assert_eq!(number("0", 1..=9).unwrap_err(), "expected a whole number from 1 to 9");
        assert_eq!(number("nan", 0.0..=1.0).unwrap_err(), "expected a number from 0 to 1");
    }
}
