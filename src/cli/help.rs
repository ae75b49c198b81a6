//! Help pages, made from the commands' declarations.

use darkswitch::personality::edit_distance;

use super::{Command, Flag, source};

pub const ENGINE: &str = "\
With no arguments, darkswitch is a UCI engine with the strongest personality. It also runs engine
commands given as arguments, and so does every binary that `darkswitch build` makes:

  darkswitch bench [DEPTH]                    Search fixed positions; print nodes and speed
  darkswitch go perft 5                       Count the legal move sequences of that length
  darkswitch \"genfens 8 seed 1 book None\"     Print random openings, as OpenBench asks
  darkswitch \"position startpos moves e2e4\" \"go depth 10\"";

const PLAYERS: &str = "\
A player is a shipped name, a .toml file, either one with overrides
(darkthought+null_move.reduction=3), or the path of any UCI engine. In a darkswitch checkout,
personalities are built from the working tree, and flagship@HEAD is flagship at that git revision.";

pub fn overview(commands: &[&Command]) -> String {
    let summaries = columns(
        commands.iter().map(|command| (command.name.to_string(), command.summary)).collect(),
    );
    let examples = indented(commands.iter().filter_map(|command| command.examples.first()));
    format!(
        "darkswitch: a chess engine made of compile-time switches, and a laboratory that measures them\n\n\
         Usage: darkswitch COMMAND [ARGUMENTS]\n\n\
         Commands:\n{summaries}\n\n{PLAYERS}\n\nExamples:\n{examples}\n\n{ENGINE}\n\n\
         `darkswitch COMMAND --help` lists a command's flags; `darkswitch --version` prints the version."
    )
}

pub fn command(command: &Command) -> String {
    let usage = ["Usage: darkswitch", command.name, command.operands, "[FLAGS]"];
    let flags = command.flags.iter().chain([&source::FLAG]);
    let mut flags: Vec<_> = flags.map(|flag| (spelling(flag), flag.help)).collect();
    flags.push(("--help".to_string(), "Print this help"));
    let sections = [
        command.summary.to_string(),
        usage.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "),
        command.details.trim_end().to_string(),
        format!("Flags:\n{}", columns(flags)),
        format!("Examples:\n{}", indented(command.examples.iter())),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn spelling(flag: &Flag) -> String {
    match flag.placeholder {
        Some(value) => {
            format!("--{} {value}{}", flag.name, if flag.repeatable { " ..." } else { "" })
        }
        None => format!("--{}", flag.name),
    }
}

fn columns(rows: Vec<(String, &str)>) -> String {
    let width = rows.iter().map(|(left, _)| left.len()).max().unwrap_or(0);
    let continuation = format!("\n{:1$}", "", width + 4);
    indented(
        rows.iter()
            .map(|(left, right)| format!("{left:width$}  {}", right.replace('\n', &continuation))),
    )
}

fn indented(lines: impl Iterator<Item = impl std::fmt::Display>) -> String {
    lines.map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}

/// The tail of an error message that offers the nearest spelling, if any is near.
pub fn did_you_mean<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    let nearest = known.map(|other| (edit_distance(word, other), other)).min();
    let near = nearest.filter(|&(distance, _)| distance <= 2);
    near.map(|(_, other)| format!("; did you mean `{other}`?")).unwrap_or_default()
}
