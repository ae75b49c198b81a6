//! The command line: which command was asked for, and how it ended.

mod commands;
mod driver;
mod flags;
mod improvement;
mod player_flags;
mod variant_flags;

use std::process::ExitCode;

use darkswitch::uci;

use crate::lab::output::{console, note, out};
use commands::{COMMANDS, find};
use driver::{Args, Command, Context, Failure, Result, help, source, wants_help};

/// Who answers the process arguments.
enum Taker {
    Engine,
    Laboratory,
}

/// Runs the command named by the process arguments, or `engine` when they are meant for it.
pub fn main(engine: fn() -> ExitCode) -> ExitCode {
    let result = match arguments().and_then(|words| dispatch(&words)) {
        Ok(Taker::Engine) => return engine(),
        Ok(Taker::Laboratory) => console::check().map_err(Failure::from),
        Err(failure) => Err(failure),
    };
    match result {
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

fn is_for_engine(words: &[&str]) -> bool {
    // OpenBench passes a whole command as one argument.
    let is_engine_word = |word: &str| {
        uci::is_command(word)
            || word.split_whitespace().next().is_none_or(|first| first.parse::<f64>().is_ok())
    };
    match words {
        [] => true,
        // `bench` of players is the laboratory's.
        [first, second, ..] if *first == "bench" && !is_engine_word(second) => false,
        [first, ..] => uci::is_command(first) && !wants_help(words),
    }
}

fn dispatch(all: &[String]) -> Result<Taker> {
    let all: Vec<&str> = all.iter().map(String::as_str).collect();
    let (source, words) = source::take_flag(&all)?;
    let is_engines = |name: &str| name != "bench" && uci::is_command(name);
    match words[..] {
        [first, ..]
            if first.split_whitespace().next() == Some("bench") && is_for_engine(&words) =>
        {
            commands::bench::of_working_tree(source, &words)?;
            return Ok(Taker::Engine);
        }
        _ if is_for_engine(&all) => return Ok(Taker::Engine),
        ["--version" | "-V", ..] => out!("darkswitch {}", env!("CARGO_PKG_VERSION")),
        [first, ..] if is_engines(first) => out!("{}", help::ENGINE),
        ["help", name, ..] if is_engines(name) => out!("{}", help::ENGINE),
        ["help", name, ..] if !wants_help(&[name]) => out!("{}", help::command(find(name)?)),
        [] | ["help" | "--help" | "-h", ..] => out!("{}", help::overview(COMMANDS)),
        [name, ref rest @ ..] if wants_help(rest) => out!("{}", help::command(find(name)?)),
        [name, ref rest @ ..] => {
            let command = find(name)?;
            run(command, rest, source).map_err(|failure| failure.pointing_to_help(command))?;
        }
    }
    Ok(Taker::Laboratory)
}

fn run(command: &'static Command, words: &[&str], source: Option<&str>) -> Result {
    let args = Args::parse(command, words)?;
    driver::execute(&args, &mut Context::new(source::choose(source, command, words)?))
}

#[cfg(test)]
mod tests {
    use super::*;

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
            assert!(is_for_engine(line), "{line:?}");
        }
        for line in [&["list"][..], &["bench", "--help"], &["bench", "flagship"], &["bnech"], &[""]]
        {
            assert!(!is_for_engine(line), "{line:?}");
        }
    }
}
