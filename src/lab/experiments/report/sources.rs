//! Reads run folders and PGN files into one tally for each set of conditions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::about::About;
use super::conditions::Conditions;
use super::files::{Files, Run};
use super::tally::MAX_PLAYERS;
use super::{Setup, Tally, Warning};
use crate::lab::games::pgn::{self, PgnGame, Reader};
use crate::lab::games::stats::Sprt;
use crate::lab::output::text::{count, shell_word};
use crate::lab::store::origin;

const MAX_RESULTS: usize = 1000;
/// A sentence names this many files or lines, and counts the rest.
const MAX_NAMED: usize = 5;

/// What the user may decide instead of the run folders.
#[derive(Default)]
pub struct Choices {
    /// The player from whose side the results are seen.
    pub first: Option<String>,
    pub sprt: Option<Sprt>,
    /// Whether to merge games whatever their conditions.
    pub pool: bool,
}

pub struct Report {
    pub results: Vec<Tally>,
    /// The folders of surveys, which have no games to count.
    pub surveys: Vec<PathBuf>,
    pub progressions: Vec<PathBuf>,
    /// What was passed over or kept apart, to be read before the results.
    pub preface: Vec<String>,
    /// A sentence for each run that has more to do.
    pub unfinished: Vec<String>,
}

/// Games that were played under the same conditions.
#[derive(Default)]
struct Set<'a> {
    conditions: Conditions,
    runs: Vec<&'a Run>,
    /// The folders and files that the games came from.
    origins: Vec<String>,
    /// How the games differ among themselves, if they were pooled all the same.
    mixture: Option<String>,
    tally: Tally,
}

pub fn read(paths: &[&Path], choices: &Choices) -> Result<Report, String> {
    let files = Files::find(paths)?;
    let mut sets = Vec::new();
    files.runs.iter().try_for_each(|run| place_run(run, &mut sets, choices))?;
    let mut preface = files.passed_over.clone();
    for set in &mut sets {
        set.read_runs(choices, files.loose.is_empty())?;
    }
    for file in &files.loose {
        read_loose(file, &mut sets, choices, &mut preface)?;
    }
    sets.retain(|set| set.tally.games() > 0 || !set.runs.is_empty());
    if sets.is_empty() && !files.has_other_runs && files.surveys.is_empty() {
        preface.insert(0, "found no finished game between two named players".into());
        return Err(preface.join("\n"));
    }
    if let Some(first) = &choices.first {
        keep_sets_of(first, &mut sets, &mut preface)?;
    }
    explain_division(&mut sets, &mut preface);
    let results = sets.into_iter().map(|set| set.finish(choices)).collect::<Result<_, _>>()?;
    let runs = files
        .runs
        .iter()
        .map(|run| &run.folder)
        .chain(&files.surveys)
        .chain(&files.progressions)
        .map(PathBuf::as_path);
    let folders = BTreeSet::from_iter(runs.chain(paths.iter().copied()));
    let unfinished = folders.into_iter().filter_map(origin::unfinished).collect();
    Ok(Report {
        results,
        surveys: files.surveys.clone(),
        progressions: files.progressions.clone(),
        preface,
        unfinished,
    })
}

/// Runs go whole into the first set that they fit. The shards of a run always stay together.
fn place_run<'a>(run: &'a Run, sets: &mut Vec<Set<'a>>, choices: &Choices) -> Result<(), String> {
    let mut conditions = Conditions::of_run(run, choices.sprt.is_none());
    if let Some(Ok(game)) = Reader::open(&run.games()).ok().and_then(|mut games| games.next()) {
        conditions = conditions.with_first_game(&game);
    }
    let has_room = |set: &Set| players(set.runs.iter().chain([&run])).len() <= MAX_PLAYERS;
    let fitting = sets.iter().position(|set| set.holds_run(&run.manifest.id)).or_else(|| {
        sets.iter()
            .position(|set| choices.pool || set.conditions.fits(&conditions) && has_room(set))
    });
    let index = fitting.map_or_else(|| push_set(sets, Set::default()), Ok)?;
    sets[index].admit(conditions, &run.folder, choices);
    sets[index].runs.push(run);
    Ok(())
}

/// Each game goes into the first set that it fits.
fn read_loose(
    file: &Path,
    sets: &mut Vec<Set>,
    choices: &Choices,
    preface: &mut Vec<String>,
) -> Result<(), String> {
    let warnings = read_games(file, |game| {
        let conditions = Conditions::of_game(game);
        let own = game.tag("RunId").and_then(|id| sets.iter().position(|set| set.holds_run(id)));
        let fitting =
            || sets.iter().position(|set| choices.pool || set.conditions.fits(&conditions));
        let index = match own.or_else(fitting) {
            Some(index) => index,
            None => {
                let players = choices.first.iter().cloned().collect();
                let conditions = conditions.time_control().into();
                let setup = Setup { players, conditions, sprt: choices.sprt, planned_games: None };
                push_set(sets, Set { tally: Tally::foreign(setup), ..Set::default() })?
            }
        };
        sets[index].admit(conditions, file, choices);
        sets[index].tally.setup.planned_games = None;
        sets[index].tally.add(game).map(drop)
    })?;
    sets.iter_mut().for_each(|set| set.tally.end_file());
    match &mut sets[..] {
        [only] => only.tally.file_warnings.extend(warnings),
        _ => preface.extend(warnings.iter().map(|warning| format!("Warning: {warning}"))),
    }
    Ok(())
}

fn push_set<'a>(sets: &mut Vec<Set<'a>>, set: Set<'a>) -> Result<usize, String> {
    if sets.len() >= MAX_RESULTS {
        return Err(format!("there are over {MAX_RESULTS} sets of conditions; --pool merges them"));
    }
    sets.push(set);
    Ok(sets.len() - 1)
}

/// Shows every game to `count`, and returns the warnings about the file.
fn read_games(
    file: &Path,
    mut count: impl FnMut(&PgnGame) -> Result<(), String>,
) -> Result<Vec<String>, String> {
    let name = file.display();
    let (mut warnings, mut conflicts) = (Vec::new(), 0);
    let torn = pgn::read_ahead(file, |game| {
        count(game).map_err(|why| format!("{name}: line {}: {why}", game.line))?;
        conflicts += usize::from(game.conflict.is_some());
        if let Some((line, ending)) = game.conflict.filter(|_| conflicts <= MAX_NAMED) {
            warnings.push(format!(
                "{name}: line {line}: the moves end in {ending}, but the Result tag of the game at \
                 line {} says {}. It counts as {}.",
                game.line,
                game.tag("Result").unwrap_or_default(),
                game.outcome
            ));
        }
        Ok(())
    })?;
    if conflicts > MAX_NAMED {
        warnings.push(format!("{name}: in all, {conflicts} games have two different results."));
    }
    warnings.extend(torn.map(|torn| {
        format!("{name}: line {}: the last game is cut short, and is left out.", torn.line)
    }));
    Ok(warnings)
}

impl Set<'_> {
    fn holds_run(&self, id: &str) -> bool {
        self.runs.iter().any(|run| run.manifest.id == id)
    }

    fn admit(&mut self, conditions: Conditions, origin: &Path, choices: &Choices) {
        if choices.pool && self.mixture.is_none() {
            self.mixture = conditions.difference(&self.conditions);
        }
        self.conditions.absorb(conditions);
        let origin = origin.to_string_lossy();
        if self.origins.last().is_none_or(|last| *last != origin) {
            self.origins.push(origin.into_owned());
        }
    }

    fn read_runs(&mut self, choices: &Choices, only_runs: bool) -> Result<(), String> {
        let setups = || self.runs.iter().map(|run| &run.manifest.setup);
        let players = distinct(choices.first.iter().chain(&players(&self.runs)));
        // A stored test is about its own two players, in their order.
        let stored = setups().find_map(|setup| setup.sprt);
        let kept = stored.filter(|_| setups().all(|it| it.sprt == stored && it.players == players));
        let plans = self.runs.iter().map(|it| (&it.manifest.id, it.manifest.setup.planned_games));
        let setup = Setup {
            conditions: distinct(setups().map(|setup| &setup.conditions)).join("; "),
            sprt: choices.sprt.or(kept),
            planned_games: plans.collect::<BTreeMap<_, _>>().into_values().sum(),
            players,
        };
        let drops_test = stored.is_some() && setup.sprt.is_none();
        let tally = &mut self.tally;
        *tally = if only_runs { Tally::new(setup) } else { Tally::foreign(setup) };
        tally.about = self.runs.first().map(|run| About::read(&run.folder, &run.manifest));
        tally.file_warnings = missing_shards(&self.runs);
        tally.file_notes.extend(drops_test.then(|| {
            "A run's own SPRT is shown only without --first and --pool, which change what it tests."
                .into()
        }));
        for run in &self.runs {
            self.conditions.mark_run(&run.manifest.id);
            // A match that has only just begun has no file of games yet.
            if run.games().exists() {
                let warnings = read_games(&run.games(), |game| tally.add(game).map(drop))?;
                tally.file_warnings.extend(warnings);
                tally.end_file();
            }
        }
        Ok(())
    }

    fn finish(self, choices: &Choices) -> Result<Tally, String> {
        let mut tally = self.tally;
        if tally.trace().is_some() && tally.is_tournament() {
            let players = tally.players().len();
            return Err(format!("an SPRT compares two players, and these games have {players}"));
        }
        let pooled = |difference| format!("The pooled games differ in {difference}.");
        tally.file_warnings.extend(self.mixture.map(pooled));
        if let ([first, second], [], None) = (tally.players(), &self.runs[..], &choices.first) {
            let sentence = format!(
                "{first} is taken as the first player, since it has White in the first game. To see \
                 the results of {second} instead, give --first {}.",
                shell_word(second)
            );
            // The verdict of a test turns on it.
            let has_test = choices.sprt.is_some();
            if has_test { &mut tally.file_warnings } else { &mut tally.file_notes }.push(sentence);
        }
        Ok(tally)
    }
}

fn players<'a>(runs: impl IntoIterator<Item = &'a &'a Run>) -> Vec<String> {
    distinct(runs.into_iter().flat_map(|run| &run.manifest.setup.players))
}

fn distinct<'a>(texts: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    texts.into_iter().filter(|text| seen.insert(*text)).cloned().collect()
}

/// `a, b, c and 7 more`.
fn listed(names: &[String]) -> String {
    let (named, rest) = names.split_at(names.len().min(MAX_NAMED));
    let more = (!rest.is_empty()).then(|| format!(" and {} more", rest.len()));
    named.join(", ") + &more.unwrap_or_default()
}

fn missing_shards(runs: &[&Run]) -> Vec<String> {
    let mut splits: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Run { manifest, .. } in runs {
        if let Some(shard) = manifest.shard {
            splits.entry((&manifest.id, shard.count)).or_default().push(shard);
        }
    }
    splits.values().filter_map(|found| Some(Warning::of_shards(found)?.sentence)).collect()
}

/// Every tally begins with the player of `--first`, whether or not it played.
fn keep_sets_of(
    first: &String,
    sets: &mut Vec<Set>,
    preface: &mut Vec<String>,
) -> Result<(), String> {
    let lacks_first = |set: &mut Set| {
        set.tally.profiles[0].endings.is_empty() && !players(&set.runs).contains(first)
    };
    let others: Vec<Set> = sets.extract_if(.., lacks_first).collect();
    if sets.is_empty() {
        let names = distinct(others.iter().flat_map(|set| &set.tally.players()[1..]));
        return Err(format!("no player is called {first}; there are {}", names.join(", ")));
    }
    if !others.is_empty() {
        let games = count(others.iter().map(|set| set.tally.games()).sum(), "game");
        preface
            .push(format!("Passed over: {games} under conditions in which {first} never played."));
    }
    Ok(())
}

/// Tells of each result where its games came from, and how they differ from the nearest before it.
fn explain_division(sets: &mut [Set], preface: &mut Vec<String>) {
    if sets.len() < 2 {
        return;
    }
    preface.push(format!(
        "The games were played under {} sets of conditions, and each has a result of its own. \
         --pool merges them.",
        sets.len()
    ));
    for index in 0..sets.len() {
        let (earlier, set) = (&sets[..index], &sets[index]);
        let distance = |(_, other): &(usize, &Set)| set.conditions.distance(&other.conditions);
        let difference = (1..).zip(earlier).min_by_key(distance).and_then(|(number, other)| {
            let difference = set.conditions.difference(&other.conditions)?;
            Some(format!(" It differs from result {number} in {difference}."))
        });
        let (origins, difference) = (listed(&set.origins), difference.unwrap_or_default());
        let note = format!("This is result {}, from {origins}.{difference}", index + 1);
        sets[index].tally.file_notes.insert(0, note);
    }
}
