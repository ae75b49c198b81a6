//! One line about each run, for `darkswitch runs`.

use std::fs;
use std::path::{Path, PathBuf};

use darkswitch::personality::Fingerprint;
use darkswitch::personality::toml::{self, Value, quote};

use crate::lab::experiments::report::{self, Choices, Tally};
use crate::lab::experiments::survey::Findings;
use crate::lab::experiments::tournament::Manifest;
use crate::lab::games::stats::{Verdict, tidy};
use crate::lab::games::{pgn, workers};
use crate::lab::output::json::Json;
use crate::lab::output::table::Table;
use crate::lab::store::origin::{KEPT, Origin};
use crate::lab::store::{self, Identity, Kind, cannot};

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
    /// Going by the results alone.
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
        folder.join(crate::lab::experiments::tournament::GAMES_FILE).exists().then_some(Kind::Match)
    };
    let kind = Kind::of(folder).or_else(has_games);
    found.extend(kind.map(|kind| (folder.to_owned(), kind)));
    if depth < MAX_DEPTH && kind.is_none_or(|kind| kind == Kind::Queue) {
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
            Ok(it) if it.is_complete || origin.as_ref().is_some_and(|it| it.is_finished) => {
                "finished"
            }
            Ok(_) => "stopped",
        };
        let begun = || {
            let marker = folder.join(kind.file()).metadata().or_else(|_| folder.metadata());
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
            .with("kind", self.kind.command())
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

pub fn table(entries: &[Entry]) -> Table {
    let row = |Entry { folder, kind, date, state, summary }: &Entry| {
        let Summary { subject, limits, games, elo, llr, verdict, warnings, .. } = summary.clone();
        let verdict = [verdict, warnings].into_iter().filter(|it| !it.is_empty());
        [
            folder.display().to_string(),
            date.chars().take("2000-01-01T00:00".len()).collect::<String>().replace('T', " "),
            kind.command().to_owned(),
            state.to_string(),
            subject,
            limits,
            games.map(|games| games.to_string()).unwrap_or_default(),
            elo.map(|[elo, error]| format!("{:+.1} +/- {error:.1}", tidy(elo, 1)))
                .unwrap_or_default(),
            llr.map(|llr| format!("{:.2}", tidy(llr, 2))).unwrap_or_default(),
            verdict.collect::<Vec<_>>().join("; "),
        ]
    };
    Table::new([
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
    ])
    .text_columns([0, 1, 2, 3, 4, 5, 9])
    .with_rows(entries.iter().map(row))
}

impl Summary {
    fn cached(folder: &Path, kind: Kind, origin: Option<&Origin>) -> Result<Self, String> {
        let (path, stamp) = (folder.join(SUMMARY_FILE), stamp(folder, 0).to_string());
        if let Some(summary) = fs::read(&path).ok().and_then(|it| Self::from_toml(&it, &stamp)) {
            return Ok(summary);
        }
        let summary = Self::read(folder, kind, origin)?;
        // A folder that cannot be written only costs time.
        drop(fs::write(path, summary.to_toml(&stamp)));
        Ok(summary)
    }

    fn read(folder: &Path, kind: Kind, origin: Option<&Origin>) -> Result<Self, String> {
        let tallies = || Ok::<_, String>(report::read(&[folder], &Choices::default())?.results);
        let asked = origin.map(|origin| origin.words[1..].join(" ")).unwrap_or_default();
        Ok(match kind {
            Kind::Match => Self::of_match(&Manifest::read(folder)?, &tallies()?[0]),
            Kind::Survey => Self::of_survey(&Findings::read(&[folder])?),
            Kind::Ablation | Kind::Queue => {
                let games = Some(tallies()?.iter().map(Tally::games).sum()).filter(|&it| it > 0);
                Self { subject: asked, games, ..Self::default() }
            }
            Kind::Tuning | Kind::Suite | Kind::SelfPlay | Kind::Training => {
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
        let verdict = match (tally.verdict(), evidence.elo) {
            (Some(Verdict::H1), _) => "passed",
            (Some(Verdict::H0), _) => "failed",
            _ if tally.llr().is_some() => "undecided",
            _ if !is_duel => "",
            (_, Ok(elo)) if evidence.is_significant() => {
                if elo.elo > 0.0 {
                    "stronger"
                } else {
                    "weaker"
                }
            }
            _ => "no difference shown",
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

    fn of_survey(findings: &Findings) -> Self {
        let (plan, error) = (&findings.plan, findings.median_error(findings.main()));
        let nodes: Vec<String> = plan.nodes.iter().map(u64::to_string).collect();
        let kinds: Vec<&str> = findings.warnings.iter().map(|warning| warning.kind).collect();
        Self {
            subject: format!("{} rows of {}", plan.played().len(), plan.player),
            limits: format!("{} nodes", nodes.join(", ")),
            games: Some(findings.games),
            verdict: error.map(|error| format!("median error {error:.1}")).unwrap_or_default(),
            warnings: kinds.join(", "),
            ..Self::default()
        }
    }

    fn to_toml(&self, stamp: &str) -> String {
        let texts = [
            ("subject", &self.subject),
            ("limits", &self.limits),
            ("verdict", &self.verdict),
            ("warnings", &self.warnings),
        ];
        let [elo, error] = [0, 1].map(|part| self.elo.map(|both| both[part]));
        let numbers = [
            ("games", self.games.map(|it| it as f64)),
            ("elo", elo),
            ("error", error),
            ("llr", self.llr),
        ];
        let mut text = format!("complete = {}\n", self.is_complete);
        text.extend(texts.map(|(key, value)| format!("{key} = {}\n", quote(value))));
        text.extend(numbers.iter().filter_map(|(key, it)| Some(format!("{key} = {:?}\n", (*it)?))));
        // Last, so that a torn file has no stamp.
        text + &format!("stamp = \"{stamp}\"\n")
    }

    fn from_toml(bytes: &[u8], stamp: &str) -> Option<Self> {
        let table = toml::parse(bytes).ok()?;
        let text = |key| Some(table.get(key)?.as_str()?.to_owned());
        let number =
            |key| if let Value::Float(number) = table.get(key)? { Some(*number) } else { None };
        (text("stamp")? == stamp).then_some(Self {
            subject: text("subject")?,
            limits: text("limits")?,
            games: number("games").map(|games| games as u64),
            elo: number("elo").zip(number("error")).map(Into::into),
            llr: number("llr"),
            verdict: text("verdict")?,
            warnings: text("warnings")?,
            is_complete: matches!(table.get("complete")?, Value::Boolean(true)),
        })
    }
}
