//! Help pages, made from the commands' declarations.

use darkswitch::personality::edit_distance;

use super::flag::{Declaration, Flags};
use super::{Command, Failure, source};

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

/// Flags of fastchess and cutechess, each with the flag of ours that a command must have, and what to write.
const FASTCHESS_FLAGS: [(&str, &str, &str); 15] = [
    ("concurrency", "jobs", "--jobs"),
    ("rounds", "games", "--games, with twice the number"),
    ("repeat", "games", "not needed: every opening is played with both colours"),
    ("engine", "for", "a player such as ./engine, with --for WHO:KEY=VALUE for its own settings"),
    ("engine", "option", "a player such as ./engine, with --option NAME=VALUE"),
    ("each", "option", "--tc, --nodes and --option, which hold for every player"),
    ("openings", "book", "--book"),
    ("pgnout", "book", "--out, a folder that gets games.pgn"),
    ("log", "log", "--log FILE"),
    ("srand", "seed", "--seed"),
    ("maxmoves", "max-moves", "--max-moves"),
    ("tb", "syzygy", "--syzygy"),
    ("tournament", "gauntlet", "--gauntlet, or nothing for a round robin"),
    ("variant", "chess960", "--chess960"),
    ("ratinginterval", "interim", "--interim"),
];

pub fn overview(commands: &[&Command]) -> String {
    let summaries = columns(
        commands
            .iter()
            .map(|command| (command.name.to_string(), command.summary.to_string()))
            .collect(),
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
    let flags = command.flags.declarations().into_iter().chain([source::FLAG.declaration]);
    let meaning = |flag: &Declaration| match flag.default {
        Some(default) => format!("{} (default: {default})", flag.help),
        None => flag.help.to_owned(),
    };
    let mut flags: Vec<_> = flags.map(|flag| (spelling(&flag), meaning(&flag))).collect();
    flags.push(("--help".to_string(), "Print this help".to_string()));
    let sections = [
        command.summary.to_string(),
        usage.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "),
        command.details.trim_end().to_string(),
        format!("Flags:\n{}", columns(flags)),
        format!("Examples:\n{}", indented(command.examples.iter())),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn spelling(flag: &Declaration) -> String {
    match flag.placeholder {
        Some(value) => {
            format!("--{} {value}{}", flag.name, if flag.is_repeatable { " ..." } else { "" })
        }
        None => format!("--{}", flag.name),
    }
}

fn columns(rows: Vec<(String, String)>) -> String {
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

pub fn unknown_flag(command: &Command, spelling: &str) -> Failure {
    let known: Vec<String> =
        command.flags.declarations().iter().map(|flag| format!("--{}", flag.name)).collect();
    let hint = fastchess_hint(command, spelling)
        .unwrap_or_else(|| did_you_mean(spelling, known.iter().map(String::as_str)));
    Failure::usage(format!("`{}` has no flag `{spelling}`{hint}", command.name))
}

/// The tail of an error message that translates a flag of fastchess.
pub fn fastchess_hint(command: &Command, spelling: &str) -> Option<String> {
    let name = spelling.strip_prefix('-')?.trim_start_matches('-');
    let fits =
        |&&(theirs, ours, _): &&(&str, &str, _)| theirs == name && command.flag(ours).is_some();
    let (_, _, advice) = FASTCHESS_FLAGS.iter().find(fits)?;
    Some(format!("; fastchess's -{name} is {advice}"))
}

/// The tail of an error message that offers the nearest spelling, if any is near.
pub fn did_you_mean<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    let nearest = known.map(|other| (edit_distance(word, other), other)).min();
    // Two changes would turn one short word into any other.
    let length = word.trim_start_matches('-').len();
    let near = nearest.filter(|&(distance, _)| distance <= 2 && 2 * distance < length.max(3));
    near.map(|(_, other)| format!("; did you mean `{other}`?")).unwrap_or_default()
}
