//! Reads run folders and PGN files into one tally, refusing what must not be merged.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Setup, Tally};
use crate::lab::pgn::Reader;
use crate::lab::stats::Sprt;
use crate::lab::tournament::{GAMES_FILE, Manifest};

/// What the user may decide instead of the run folders.
#[derive(Default)]
pub struct Choices {
    /// The player from whose side the results are seen.
    pub first: Option<String>,
    pub sprt: Option<Sprt>,
}

struct Run<'a> {
    folder: &'a Path,
    manifest: Manifest,
}

impl<'a> Run<'a> {
    fn read(folder: &'a Path) -> Result<Self, String> {
        if !folder.join("run.toml").exists() {
            let folder = folder.display();
            return Err(format!("{folder} is not a run folder: it has no run.toml"));
        }
        Ok(Self { folder, manifest: Manifest::read(folder)? })
    }
}

pub fn read(paths: &[&Path], choices: &Choices) -> Result<Tally, String> {
    let files = game_files(paths)?;
    let folders = paths.iter().filter(|path| path.is_dir());
    let runs = folders.map(|folder| Run::read(folder)).collect::<Result<Vec<_>, _>>()?;
    for (index, run) in runs.iter().enumerate() {
        runs[..index].iter().try_for_each(|earlier| check_mergeable(earlier, run))?;
    }
    let only_runs = runs.len() == paths.len();
    let mut setup = merged_setup(&runs, choices);
    setup.planned_games = setup.planned_games.filter(|_| only_runs);
    let mut tally = if only_runs { Tally::new(setup) } else { Tally::foreign(setup) };
    tally.file_warnings.extend(mixed_conditions(&runs).into_iter().chain(missing_shards(&runs)));
    files.iter().try_for_each(|file| read_games(file, &mut tally))?;
    if !only_runs && tally.games() == 0 {
        return Err("found no finished game between two named players".into());
    }
    check_choices(&tally, &runs, choices)?;
    Ok(tally)
}

fn game_files(paths: &[&Path]) -> Result<Vec<PathBuf>, String> {
    let file = |path: &&Path| if path.is_dir() { path.join(GAMES_FILE) } else { path.into() };
    let files: Vec<PathBuf> = paths.iter().map(file).collect();
    let mut seen = BTreeMap::new();
    for file in &files {
        if let Ok(real) = file.canonicalize()
            && let Some(earlier) = seen.insert(real, file)
        {
            return Err(format!("{} and {} are the same file", earlier.display(), file.display()));
        }
    }
    Ok(files)
}

fn read_games(file: &Path, tally: &mut Tally) -> Result<(), String> {
    let mut reader = Reader::open(file)?;
    for record in reader.by_ref() {
        let record = record?;
        tally
            .add(&record)
            .map_err(|why| format!("{}: line {}: {why}", file.display(), record.line))?;
    }
    tally.end_file();
    tally.file_warnings.extend(reader.torn().map(|torn| {
        format!(
            "{}: line {}: the last game is cut short, and is left out.",
            file.display(),
            torn.line
        )
    }));
    Ok(())
}

fn check_mergeable(earlier: &Run, later: &Run) -> Result<(), String> {
    let both = format!("{} and {}", earlier.folder.display(), later.folder.display());
    let (one, other) = (&earlier.manifest, &later.manifest);
    let disjoint = one.shard.zip(other.shard).is_some_and(|(a, b)| a.count == b.count && a != b);
    if one.id == other.id && !disjoint {
        return Err(format!(
            "{both} hold the same games: merge different shards of one split, or runs with \
             different seeds"
        ));
    }
    for (name, hash) in one.setup.players.iter().zip(&one.hashes) {
        let mut others = other.setup.players.iter().zip(&other.hashes);
        if others.any(|(same_name, its_hash)| same_name == name && its_hash != hash) {
            return Err(format!("{both} have different players under the name {name}"));
        }
    }
    Ok(())
}

fn distinct<'a>(texts: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for text in texts {
        if !kept.contains(text) {
            kept.push(text.clone());
        }
    }
    kept
}

fn merged_setup(runs: &[Run], choices: &Choices) -> Setup {
    let setups = || runs.iter().map(|run| &run.manifest.setup);
    let players = distinct(choices.first.iter().chain(setups().flat_map(|it| &it.players)));
    // A stored test is about its own two players, in their order.
    let stored = setups().next().and_then(|setup| setup.sprt);
    let shared = stored.filter(|_| setups().all(|it| it.sprt == stored && it.players == players));
    let plans: BTreeMap<_, _> =
        runs.iter().map(|run| (&run.manifest.id, run.manifest.setup.planned_games)).collect();
    Setup {
        conditions: distinct(setups().map(|setup| &setup.conditions)).join("; "),
        sprt: choices.sprt.or(shared),
        planned_games: plans.into_values().sum(),
        players,
    }
}

fn mixed_conditions(runs: &[Run]) -> Option<String> {
    let conditions = distinct(runs.iter().map(|run| &run.manifest.setup.conditions));
    (conditions.len() > 1).then(|| "The merged runs were played under different conditions.".into())
}

fn missing_shards(runs: &[Run]) -> Vec<String> {
    const MAX_LISTED: usize = 20;
    let mut splits: BTreeMap<_, Vec<u64>> = BTreeMap::new();
    for Run { manifest, .. } in runs {
        if let Some(shard) = manifest.shard {
            splits.entry((&manifest.id, shard.count)).or_default().push(shard.index);
        }
    }
    let incomplete = splits.into_iter().filter(|((_, count), found)| *count > found.len() as u64);
    let describe = |((_, count), found): ((_, u64), Vec<u64>)| {
        let missing = (1..=count).filter(|index| !found.contains(index)).take(MAX_LISTED);
        let missing: Vec<_> = missing.map(|index| index.to_string()).collect();
        let more = if count > (found.len() + missing.len()) as u64 { " and more" } else { "" };
        format!("Missing from the {count} shards: {}{more}.", missing.join(", "))
    };
    incomplete.map(describe).collect()
}

fn check_choices(tally: &Tally, runs: &[Run], choices: &Choices) -> Result<(), String> {
    let players = tally.players();
    if let Some(first) = &choices.first
        && tally.profiles[0].endings.is_empty()
        && !runs.iter().any(|run| run.manifest.setup.players.contains(first))
    {
        return Err(format!("no player is called {first}; there are {}", players[1..].join(", ")));
    }
    if tally.trace().is_some() && tally.is_tournament() {
        return Err(format!(
            "an SPRT compares two players, and these games have {}",
            players.len()
        ));
    }
    Ok(())
}
