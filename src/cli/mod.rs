//! The command line: which command was asked for, and how it ended.

mod ablate;
mod annotate;
mod args;
mod bench;
mod build;
mod command;
mod diff;
mod explain;
mod help;
mod list;
mod r#match;
mod origin;
mod output;
mod play;
mod progress;
mod queue;
mod report;
mod resume;
mod runs;
mod selfplay;
mod show;
mod source;
mod suite;
mod survey;
mod switches;
mod train;
mod tune;

use std::process::ExitCode;

use darkswitch::uci;

use args::{Args, Request};
use command::{Command, Failure, Flag, MANY, Result};
use output::{note, out};
use progress::Progress;

static COMMANDS: &[&Command] = &[
    &list::COMMAND,
    &switches::COMMAND,
    &show::COMMAND,
    &diff::COMMAND,
    &build::COMMAND,
    &bench::COMMAND,
    &r#match::COMMAND,
    &queue::COMMAND,
    &report::COMMAND,
    &runs::COMMAND,
    &resume::COMMAND,
    &suite::COMMAND,
    &ablate::COMMAND,
    &survey::COMMAND,
    &tune::COMMAND,
    &selfplay::COMMAND,
    &train::COMMAND,
    &explain::COMMAND,
    &play::COMMAND,
    &annotate::COMMAND,
];

/// Runs the command named by the process arguments, or `engine` when they are meant for it.
pub fn main(engine: impl FnOnce() -> ExitCode) -> ExitCode {
    let result = match arguments() {
        Ok(words) if is_for_engine(&words) => return engine(),
        words => words.and_then(|words| dispatch(&words)),
    };
    match result.and_then(|()| output::check()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            note!("error: {}", failure.message());
            failure.exit_code()
        }
    }
}

fn arguments() -> Result<Vec<String>> {
    let text = |word: std::ffi::OsString| {
        word.into_string()
            .map_err(|word| Failure::usage(format!("the argument {word:?} is not valid UTF-8")))
    };
    std::env::args_os().skip(1).map(text).collect()
}

fn is_for_engine(words: &[String]) -> bool {
    // OpenBench passes a whole command as one argument.
    let is_engine_word = |word: &str| {
        uci::is_command(word)
            || word.split_whitespace().next().is_none_or(|it| it.parse::<f64>().is_ok())
    };
    match words {
        [] => true,
        // `bench` of players is the laboratory's.
        [first, second, ..] if first == "bench" && !is_engine_word(second) => false,
        [first, ..] => uci::is_command(first) && !words.iter().any(|word| args::is_help(word)),
    }
}

fn dispatch(words: &[String]) -> Result {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let (source, words) = source::take_flag(&words)?;
    let is_engines = |name: &str| name != "bench" && uci::is_command(name);
    match words[..] {
        ["--version" | "-V", ..] => out!("darkswitch {}", env!("CARGO_PKG_VERSION")),
        [first, ..] if is_engines(first) => out!("{}", help::ENGINE),
        ["help", name, ..] if is_engines(name) => out!("{}", help::ENGINE),
        ["help", name, ..] if !args::is_help(name) => out!("{}", help::command(find(name)?)),
        [] | ["help" | "--help" | "-h", ..] => out!("{}", help::overview(COMMANDS)),
        [name, ref rest @ ..] => return run(find(name)?, rest, source),
    }
    Ok(())
}

fn run(command: &'static Command, words: &[&str], source: Option<&str>) -> Result {
    let result = Request::parse(command, words).and_then(|request| match request {
        Request::Help => {
            out!("{}", help::command(command));
            Ok(())
        }
        Request::Run(args) => {
            source::choose(source, command, words).and_then(|()| (command.run)(&args))
        }
    });
    result.map_err(|failure| failure.pointing_to_help(command))
}

fn find(name: &str) -> Result<&'static Command> {
    COMMANDS.iter().copied().find(|command| command.name == name).ok_or_else(|| {
        let known = COMMANDS.iter().map(|command| command.name);
        let hint =
            help::did_you_mean(name, known.chain(["genfens", "help", "--help", "--version"]));
        Failure::usage(format!("unknown command `{name}`{hint}\nSee `darkswitch --help`."))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(words: &[&str]) -> Vec<String> {
        words.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn engine_commands_fall_through() {
        for line in [
            &[][..],
            &["bench"],
            &["bench", "5"],
            &["bench", "quit"],
            &["genfens 4 seed 1 book None", "quit"],
            &["go", "perft", "3"],
        ] {
            assert!(is_for_engine(&words(line)), "{line:?}");
        }
        for line in [&["list"][..], &["bench", "--help"], &["bench", "flagship"], &["bnech"], &[""]]
        {
            assert!(!is_for_engine(&words(line)), "{line:?}");
        }
    }

    #[test]
    fn a_misspelt_command_gets_a_hint() {
        let failure = find("mtach").map(|command| command.name).unwrap_err();
        assert!(failure.message().contains("did you mean `match`?"), "{}", failure.message());
        assert_eq!(failure.exit_code(), ExitCode::from(2));
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        for &command in COMMANDS {
            assert!(!command.examples.is_empty(), "{} has no example", command.name);
            for example in command.examples {
                let line = example.split(['#', '>', '|']).next().unwrap();
                let words: Vec<&str> = line.split_whitespace().collect();
                assert_eq!(words[..2], ["darkswitch", command.name], "{example}");
                if let Err(failure) = Request::parse(command, &words[2..]) {
                    panic!("{example}: {}", failure.message());
                }
            }
        }
    }
}
