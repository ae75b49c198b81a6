//! One line about each run, for `darkswitch runs`.

use std::fs;
use std::path::{Path, PathBuf};

use darkswitch::personality::Fingerprint;
use darkswitch::personality::toml;

use crate::lab::experiments::progression::Road;
use crate::lab::experiments::report::{self, Choices, Tally};
use crate::lab::experiments::survey::{Limit, SurveyReport};
use crate::lab::experiments::tournament::Manifest;
use crate::lab::games::stats::Verdict;
use crate::lab::games::{pgn, workers};
use crate::lab::output::Json;
use crate::lab::output::text::{count, shell_word, tidy};
use crate::lab::output::{Cell, Table};
use crate::lab::store::origin::{KEPT, Origin};
use crate::lab::store::{self, Fields, Identity, Kind, Record, cannot};

/// Reading every game of a thousand runs would take minutes, so what they show is kept here.
const SUMMARY_FILE: &str = ".summary";
/// Enough for a folder of projects, each with its runs, and a queue's matches.
const MAX_DEPTH: usize = 3;

pub struct Entry {
    pub folder: PathBuf,
    pub kind: Kind,
    pub date: String,
    /// `finished`, `running`, `stopped` or `damaged`.
    pub state: &'static str,
    summary: Summary,
}

#[derive(Clone, Default)]
struct Summary {
    /// What is compared or measured, or else what is wrong with the folder.
    subject: String,
    limits: String,
    games: Option<u64>,
    /// The first player's lead and its error.
    elo: Option<[f64; 2]>,
    llr: Option<f64>,
    verdict: String,
    /// A few words for each warning about the games.
    warnings: String,
    /// Going by the results alone, for a run that has no origin to say so.
    is_complete: bool,
}

/// Every run in and below `roots`, the newest last.
pub fn find(roots: &[&Path], jobs: usize) -> Result<Vec<Entry>, String> {
    let mut folders = Vec::new();
    for root in roots {
        fs::read_dir(root).map_err(cannot("read", root))?;
        search(root, 0, &mut folders);
    }
    let mut entries = Vec::new();
    let read = |(): &mut (), index: u64| Ok(Entry::read(&folders[index as usize]));
    workers::in_order(&mut vec![(); jobs], 0..folders.len() as u64, read, |entry| {
        entries.push(entry);
        Ok(())
    })?;
    entries.sort_by(|left, right| (&left.date, &left.folder).cmp(&(&right.date, &right.folder)));
    Ok(entries)
}

fn search(folder: &Path, depth: usize, found: &mut Vec<(PathBuf, Kind)>) {
    // Games without a manifest are a match that has lost it.
    let has_games = || {
        folder.join(crate::lab::experiments::tournament::GAMES_FILE).exists().then_some(Kind::MATCH)
    };
    let kind = Kind::of(folder).or_else(has_games);
    found.extend(kind.map(|kind| (folder.to_owned(), kind)));
    if depth < MAX_DEPTH && kind.is_none_or(|kind| kind == Kind::QUEUE) {
        for path in children(folder).filter(|path| path.is_dir()) {
            search(&path, depth + 1, found);
        }
    }
}

/// Without the hidden files and the kept copies.
fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_own = |name: &str| !name.starts_with('.') && name != KEPT;
    entries.filter(move |it| is_own(&it.file_name().to_string_lossy())).map(|it| it.path())
}

/// Changes whenever a file of the run does.
fn stamp(folder: &Path, depth: usize) -> u64 {
    let of_entry = |path: PathBuf| match path.metadata() {
        Ok(it) if it.is_dir() && depth < MAX_DEPTH => stamp(&path, depth + 1),
        Ok(it)
            if !path.ends_with("origin.toml")
                && path.extension().is_none_or(|end| end != "html") =>
        {
            Fingerprint(it.len()).with(format!("{:?}", it.modified().ok())).0
        }
        _ => 0,
    };
    children(folder).map(of_entry).fold(0, u64::wrapping_add)
}

impl Entry {
    pub fn read((folder, kind): &(PathBuf, Kind)) -> Self {
        let origin = Origin::read(folder);
        let summary =
            origin.clone().and_then(|origin| Summary::cached(folder, *kind, origin.as_ref()));
        let origin = origin.ok().flatten();
        let state = match &summary {
            _ if store::is_in_use(folder) => "running",
            Err(_) => "damaged",
            Ok(summary)
                if origin.as_ref().map_or(summary.is_complete, |origin| origin.is_finished) =>
            {
                "finished"
            }
            Ok(_) => "stopped",
        };
        let begun = || {
            let marker = folder.join(kind.file).metadata().or_else(|_| folder.metadata());
            marker.and_then(|it| it.modified()).map(pgn::timestamp).unwrap_or_default()
        };
        let summary = summary.unwrap_or_else(|subject| Summary { subject, ..Summary::default() });
        let date = origin.map_or_else(begun, |origin| origin.date);
        Self { folder: folder.clone(), kind: *kind, date, state, summary }
    }

    pub fn json(&self) -> Json {
        let Summary { subject, limits, games, elo, llr, verdict, warnings, .. } = &self.summary;
        let text = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        Json::object()
            .with("folder", self.folder.display().to_string())
            .with("kind", self.kind.command)
            .with("date", &self.date)
            .with("state", self.state)
            .with("subject", subject)
            .with("limits", text(limits))
            .with("games", *games)
            .with("elo", elo.map(|[elo, _]| elo))
            .with("elo_error", elo.map(|[_, error]| error))
            .with("llr", *llr)
            .with("verdict", text(verdict))
            .with("warnings", Json::array(warnings.split_terminator(", ")))
    }
}

const TITLES: [&str; 10] = [
    "Folder",
    "Begun",
    "Kind",
    "State",
    "What differs",
    "Limits",
    "Games",
    "Elo",
    "LLR",
    "Verdict",
];

/// The cells under the [`TITLES`].
fn cells(Entry { folder, kind, date, state, summary }: &Entry) -> [Cell; 10] {
    let Summary { subject, limits, games, elo, llr, verdict, warnings, .. } = summary.clone();
    let verdict = [verdict, warnings].into_iter().filter(|it| !it.is_empty());
    let elo = elo.map(|[elo, error]| {
        Cell::estimate(format!("{:+.1} +/- {error:.1}", tidy(elo, 1)), elo, error)
    });
    [
        folder.display().into(),
        date.chars().take("2000-01-01T00:00".len()).collect::<String>().replace('T', " ").into(),
        kind.command.into(),
        state.into(),
        subject.into(),
        limits.into(),
        games.map(Cell::from).unwrap_or_default(),
        elo.unwrap_or_default(),
        llr.map(|llr| format!("{:.2}", tidy(llr, 2))).unwrap_or_default().into(),
        verdict.collect::<Vec<_>>().join("; ").into(),
    ]
}

pub fn table(entries: &[Entry]) -> Table {
    Table::new(TITLES).text_columns([0, 1, 2, 3, 4, 5, 9]).with_rows(entries.iter().map(cells))
}

/// A page keeps the results in view, and has the rest below each row. Each folder leads to its file
/// in `links`, if there is one.
pub fn page_table(entries: &[Entry], links: &[String]) -> Table {
    let row = |(index, entry): (usize, &Entry)| {
        let [folder, begun, kind, state, subject, limits, games, elo, llr, verdict] = cells(entry);
        let [games, llr] = [("{} games", games), ("LLR {}", llr)].map(|(words, it)| {
            if it.text().is_empty() { it } else { words.replace("{}", it.text()).into() }
        });
        let facts = [kind, state, subject, limits, games, llr, begun];
        let facts = Vec::from_iter(facts.iter().map(Cell::text).filter(|it| !it.is_empty()));
        [folder.linked(links.get(index).cloned()), elo, verdict, facts.join(" · ").into()]
    };
    let table = Table::new(["Folder", "Elo", "Verdict", ""]).text_columns([0, 2]);
    table.ending_in_notes(true).with_rows(entries.iter().enumerate().map(row))
}

impl Summary {
    fn cached(folder: &Path, kind: Kind, origin: Option<&Origin>) -> Result<Self, String> {
        let path = folder.join(SUMMARY_FILE);
        // Another release may sum the same games up differently.
        let stamp = format!("{} {}", env!("CARGO_PKG_VERSION"), stamp(folder, 0));
        if let Some(summary) = fs::read(&path).ok().and_then(|it| Self::from_toml(&it, &stamp)) {
            return Ok(summary);
        }
        let summary = Self::read(folder, kind, origin)?;
        // A folder that cannot be written only costs time.
        drop(fs::write(path, summary.record(&stamp).as_str()));
        Ok(summary)
    }

    fn read(folder: &Path, kind: Kind, origin: Option<&Origin>) -> Result<Self, String> {
        let tallies = || Ok::<_, String>(report::read(&[folder], &Choices::default())?.results);
        let asked = origin
            .map(|origin| Vec::from_iter(origin.words[1..].iter().map(shell_word)).join(" "))
            .unwrap_or_default();
        Ok(match kind {
            Kind::MATCH => Self::of_match(&Manifest::read(folder)?, &tallies()?[0]),
            Kind::SURVEY => Self::of_survey(&SurveyReport::read(folder)?),
            Kind::PROGRESSION => Self::of_road(&Road::read(folder)?),
            Kind::ABLATION | Kind::QUEUE => {
                let games = Some(tallies()?.iter().map(Tally::games).sum()).filter(|&it| it > 0);
                Self { subject: asked, games, ..Self::default() }
            }
            _ => {
                let identity = Identity::read(folder, kind)?;
                let value = |key: &str| identity.decisive().get(key).cloned();
                Self {
                    subject: if asked.is_empty() {
                        value("tunes").unwrap_or_default()
                    } else {
                        asked
                    },
                    limits: value("limits")
                        .or(value("nodes").map(|it| it + " nodes"))
                        .unwrap_or_default(),
                    is_complete: origin.is_none() && folder.join("tuned.toml").exists(),
                    ..Self::default()
                }
            }
        })
    }

    fn of_match(manifest: &Manifest, tally: &Tally) -> Self {
        let (evidence, is_duel) = (tally.evidence(), tally.players().len() == 2);
        let kinds: Vec<&str> = evidence.warnings.iter().map(|warning| warning.kind).collect();
        let verdict = match tally.verdict() {
            Some(Verdict::H1) => "passed",
            Some(Verdict::H0) => "failed",
            None if tally.llr().is_some() => "undecided",
            None if is_duel => tally.lead().words(),
            None => "",
        };
        Self {
            subject: manifest.contrast(),
            limits: manifest.setup.conditions.split(", ").next().unwrap_or_default().to_owned(),
            games: Some(tally.games()),
            elo: evidence.elo.ok().filter(|_| is_duel).map(|it| [it.elo, it.error]),
            llr: tally.llr(),
            verdict: verdict.to_owned(),
            warnings: kinds.join(", "),
            is_complete: tally.verdict().is_some()
                || manifest.shard.is_none()
                    && manifest.setup.planned_games.is_some_and(|it| tally.games() >= it),
        }
    }

    fn of_survey(findings: &SurveyReport) -> Self {
        let (plan, error) = (&findings.plan, findings.median_error(findings.main()));
        let kinds: Vec<&str> = findings.warnings.iter().map(|warning| warning.kind).collect();
        Self {
            subject: format!("{} rows of {}", plan.played().len(), plan.player),
            limits: Limit::list(&plan.limits),
            games: Some(findings.games),
            verdict: error.map(|error| format!("median error {error:.1}")).unwrap_or_default(),
            warnings: kinds.join(", "),
            ..Self::default()
        }
    }

    fn of_road(road: &Road) -> Self {
        Self {
            subject: format!("{} from {}", count(road.steps.len() as u64, "step"), road.from),
            limits: road.conditions.split([',', ';']).next().unwrap_or_default().to_owned(),
            games: Some(road.games),
            elo: road.total().map(|total| [total.elo, total.error]),
            ..Self::default()
        }
    }

    fn record(&self, stamp: &str) -> Record {
        let Self { subject, limits, games, elo, llr, verdict, warnings, is_complete } = self;
        let float = |number: f64| format!("{number:?}");
        Record::default()
            .text("subject", subject)
            .text("limits", limits)
            .bare_if("games", *games)
            .bare_if("elo", elo.map(|[elo, _]| float(elo)))
            .bare_if("error", elo.map(|[_, error]| float(error)))
            .bare_if("llr", llr.map(float))
            .text("verdict", verdict)
            .text("warnings", warnings)
            .bare("complete", is_complete)
            // Last, so that a torn file has no stamp.
            .text("stamp", stamp)
    }

    fn from_toml(bytes: &[u8], stamp: &str) -> Option<Self> {
        let table = toml::parse(bytes).ok()?;
        let fields = Fields(&table);
        (fields.text("stamp")? == stamp).then_some(Self {
            subject: fields.text("subject")?,
            limits: fields.text("limits")?,
            games: fields.integer("games"),
            elo: fields.float("elo").zip(fields.float("error")).map(Into::into),
            llr: fields.float("llr"),
            verdict: fields.text("verdict")?,
            warnings: fields.text("warnings")?,
            is_complete: fields.boolean("complete")?,
        })
    }
}
