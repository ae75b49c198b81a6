//! `darkswitch queue`.

use std::path::{Path, PathBuf};

use darkswitch::personality::Fingerprint;

use super::args::Format;
use super::r#match::{
    self, ALPHA, BETA, BOOK, DEPTH, MOVETIME, Match, NODES, OPTION, SEED, SPRT_MODEL, TC,
};
use super::{Args, Command, Flag, Progress, Result, build, note, origin, out};
use crate::lab::experiments::listing::{self, Entry};
use crate::lab::experiments::tournament::Event;
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::process::interrupt;
use crate::lab::output::json::Json;
use crate::lab::store::{Folder, Identity, Kind, file_name};

const MAX_CANDIDATES: usize = 64;
const DEFAULT_BOUNDS: &str = "0,5";
/// A test's first turn. Later ones add a quarter to its games, since each turn reads them all.
const FIRST_TURN_GAMES: u64 = 100;

pub static COMMAND: Command = Command {
    name: "queue",
    summary: "Test several candidates against one base, each by SPRT",
    operands: "BASE CANDIDATE...",
    operand_count: 2..=MAX_CANDIDATES + 1,
    details: "All engines are compiled first. The tests then take turns on all the processors, so that one close\n\
              test holds up no other, and a table of verdicts follows. Each is an ordinary match in a folder of\n\
              its own. The same command resumes, and so does `darkswitch resume`.",
    flags: &[
        Flag::value("sprt", "ELO0,ELO1", "The bounds of each test (default: 0,5)"),
        SPRT_MODEL,
        ALPHA,
        BETA,
        Flag::value("games", "N", "Give a test up after this many games"),
        TC,
        MOVETIME,
        NODES,
        DEPTH,
        OPTION,
        BOOK,
        SEED,
        Flag::switch("adjudicate", "End games that both engines call won or drawn"),
        Flag::value("jobs", "N", "Games played at once (default: as many as fit the processors)"),
        Flag::value("out", "DIR", "The queue's folder (default: one under runs/)"),
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &[
        "darkswitch queue flagship@HEAD flagship one.toml two.toml --tc 8+0.08 --out runs/night",
    ],
    run,
};

fn run(args: &Args) -> Result {
    let (format, players) = (args.format()?, build::players(args)?);
    let (base, candidates) = args.operands().split_first().expect("there are operands");
    let of_candidate = |candidate: &String| {
        let words = [args.flag_words(&["out"]), vec!["--".into(), candidate.clone(), base.clone()]];
        let mut args = Args::parse(&r#match::COMMAND, &words.concat())?;
        args.set("sprt", args.text("sprt").unwrap_or(DEFAULT_BOUNDS).to_owned().as_str())?;
        r#match::check(&args).map(|()| args)
    };
    let commands = candidates.iter().map(of_candidate).collect::<Result<Vec<_>>>()?;
    // One batch compiles faster, and each match then finds its engines in the cache.
    let binaries = build::engines(&players, &BuildOptions::default())?;
    let tests = commands.iter().map(Match::prepare).collect::<Result<Vec<_>>>()?;

    let ids: Vec<&str> = tests.iter().map(|test| test.run.id()).collect();
    let id = ids.iter().fold(Fingerprint::EMPTY, |hash, id| hash.with(id)).to_string();
    let own_folder =
        Path::new("runs").join(format!("queue-{}-{id:.8}", file_name(players[0].name())));
    let path = args.path("out").unwrap_or(&own_folder);
    let _lock =
        Folder::open(path, &Identity::new(Kind::Queue, &format!("tests = {ids:?}\n"))?, &[])?;
    let spelt: Vec<(&str, &Player)> =
        args.operands().iter().map(String::as_str).zip(&players).collect();
    origin::record(args, path, &spelt, &binaries)?;
    note!("The tests are kept in {}", path.display());

    let folders =
        (1..).zip(&players[1..]).map(|(n, it)| path.join(format!("{n}-{}", file_name(it.name()))));
    let folders: Vec<PathBuf> = folders.collect();
    interrupt::catch();
    take_turns(&tests, &folders)?;
    let entries: Vec<Entry> =
        folders.into_iter().map(|it| Entry::read(&(it, Kind::Match))).collect();
    match format {
        Format::Json => {
            let json = Json::document(1).with("folder", path.display().to_string());
            out!("{:#}", json.with("tests", Json::array(entries.iter().map(Entry::json))));
        }
        Format::Tables(markup) => out!("{}", listing::table(&entries).render(markup)),
    }
    if interrupt::requested() {
        return Err(format!("interrupted; `darkswitch resume {}` goes on", path.display()).into());
    }
    origin::finish(path)
}

/// The first round only opens each folder, so that every test can be found from the start.
fn take_turns(tests: &[Match], folders: &[PathBuf]) -> Result {
    let mut open: Vec<_> = tests.iter().zip(folders).collect();
    let mut until = 0;
    while !open.is_empty() && (until == 0 || !interrupt::requested()) {
        let mut still_open = Vec::new();
        for (test, folder) in open {
            let name = &test.run.manifest().setup.players[0];
            if until == 0 {
                test.run.warnings().iter().for_each(|it| note!("warning: {name}: {it}"));
            }
            let mut bar = Progress::new("games", None);
            let (_, is_over) = test.play(folder, until, &mut |tally, event| {
                if let Event::Warning(warning) = event {
                    bar.note(&format!("warning: {warning}"));
                }
                bar.update(tally.games(), &format!("{name}: {}", tally.status()));
            })?;
            still_open.extend((!is_over).then_some((test, folder)));
        }
        open = still_open;
        until += FIRST_TURN_GAMES.max(until / 8 * 2);
    }
    Ok(())
}
