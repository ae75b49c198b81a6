//! `steps.toml`: all that a progression has found so far.

use std::path::{Path, PathBuf};

use darkswitch::personality::toml::Value;

use crate::lab::experiments::survey::Effect;
use crate::lab::games::speedtest::Ratio;
use crate::lab::games::stats::{Counts, Pentanomial};
use crate::lab::store::{Fields, Identity, Kind, Record};

pub const ROAD_FILE: &str = "steps.toml";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Road {
    /// The run's folder, which is not stored.
    pub folder: PathBuf,
    pub from: String,
    pub to: String,
    /// The limit and the openings, in words.
    pub conditions: String,
    pub command: String,
    /// Those of the surveys too.
    pub games: u64,
    pub notes: Vec<String>,
    pub steps: Vec<Step>,
    /// The matches across more than one step.
    pub spans: Vec<Encounter>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub name: String,
    /// The name of each change, which begins with that of its table.
    pub changes: Vec<String>,
    /// Its personality, within the run's folder.
    pub file: String,
    /// Its nodes a second over those of the step before, where those are charged.
    pub speed: Option<Ratio>,
    pub runners_up: Vec<RunnerUp>,
    /// Its match against the step before.
    pub encounter: Encounter,
}

/// A candidate that lost, as the step's survey saw it.
#[derive(Clone, Debug, PartialEq)]
pub struct RunnerUp {
    pub name: String,
    pub gain: Effect,
}

/// A match between two personalities of the road.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Encounter {
    /// The earlier one's number, and the later one's.
    pub span: [usize; 2],
    /// Seen from the later one.
    pub pairs: Pentanomial,
    /// The mean depth of each, if they said any.
    pub depths: Option<[f64; 2]>,
    pub warnings: Vec<String>,
}

impl Road {
    /// The text of its file.
    pub fn to_toml(&self) -> String {
        let Self { folder: _, from, to, conditions, command, games, notes, steps, spans } = self;
        let record = Record::default()
            .bare("format", 1)
            .text("from", from)
            .text("to", to)
            .text("conditions", conditions)
            .text("command", command)
            .bare("games", games)
            .texts("notes", notes)
            .tables("steps", steps.iter().map(Step::record))
            .tables("spans", spans.iter().map(Encounter::record));
        record.as_str().to_owned()
    }

    pub fn read(folder: &Path) -> Result<Self, String> {
        let stored = Identity::read(folder, Kind::PROGRESSION.kept_in(ROAD_FILE))?;
        let road = Self::from_fields(folder, stored.fields()).filter(Self::is_consistent);
        road.ok_or(format!("{} does not describe a progression", folder.join(ROAD_FILE).display()))
    }

    fn from_fields(folder: &Path, fields: Fields) -> Option<Self> {
        Some(Self {
            folder: folder.to_owned(),
            from: fields.text("from")?,
            to: fields.text("to")?,
            conditions: fields.text("conditions")?,
            command: fields.text("command")?,
            games: fields.integer("games")?,
            notes: fields.texts("notes")?,
            steps: fields.tables("steps", Step::from_fields)?,
            spans: fields.tables("spans", Encounter::from_fields)?,
        })
    }

    fn is_consistent(&self) -> bool {
        (1..).zip(&self.steps).all(|(number, step)| step.encounter.span == [number - 1, number])
            && self.spans.iter().all(|it| it.span[0] < it.span[1] && it.span[1] <= self.steps.len())
    }
}

impl Step {
    fn record(&self) -> Record {
        let Self { name, changes, file, speed, runners_up, encounter } = self;
        let gains = runners_up.iter().map(|RunnerUp { gain, .. }| [gain.elo, gain.error]);
        Record::default()
            .text("name", name)
            .texts("changes", changes)
            .text("file", file)
            .numbers("log_speed", &Vec::from_iter(speed.iter().flat_map(|it| [it.log, it.error])))
            .texts("runners_up", runners_up.iter().map(|it| &it.name))
            .numbers("their_gains", &Vec::from_iter(gains))
            .then(encounter.record())
    }

    fn from_fields(fields: Fields) -> Option<Self> {
        let runner_up =
            |(name, [elo, error]): (_, [f64; 2])| RunnerUp { name, gain: Effect { elo, error } };
        let runners_up =
            fields.texts("runners_up")?.into_iter().zip(fields.each("their_gains", two)?);
        Some(Self {
            name: fields.text("name")?,
            changes: fields.texts("changes")?,
            file: fields.text("file")?,
            speed: two(fields.0.get("log_speed")?).map(|[log, error]| Ratio { log, error }),
            runners_up: runners_up.map(runner_up).collect(),
            encounter: Encounter::from_fields(fields)?,
        })
    }
}

impl Encounter {
    fn record(&self) -> Record {
        let Self { span, pairs, depths, warnings } = self;
        Record::default()
            .numbers("span", span)
            .numbers("pairs", &pairs.0)
            .numbers("depths", depths.as_ref().map_or(&[][..], |depths| depths))
            .texts("warnings", warnings)
    }

    fn from_fields(fields: Fields) -> Option<Self> {
        let whole = |value: &Value| u32::try_from(value.as_integer()?).ok();
        Some(Self {
            span: fields.each("span", |it| Some(whole(it)? as usize))?.try_into().ok()?,
            pairs: Counts(fields.each("pairs", |it| Some(whole(it)?.into()))?.try_into().ok()?),
            depths: two(fields.0.get("depths")?),
            warnings: fields.texts("warnings")?,
        })
    }
}

fn two(array: &Value) -> Option<[f64; 2]> {
    match array.as_array()? {
        &[Value::Float(first), Value::Float(second)] => Some([first, second]),
        _ => None,
    }
}
