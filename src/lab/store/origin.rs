//! `origin.toml`: the command that began a run, and the copies that let it go on without anything
//! outside its folder.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};

use darkswitch::chess::notation::text::read_bytes;
use darkswitch::forge::Snapshot;
use darkswitch::personality::toml;

use super::{Fields, Folder, Record, cannot, is_in_use};
use crate::lab::output::text::shell_line;

pub const ORIGIN_FILE: &str = "origin.toml";
/// The folder of the copies.
pub const KEPT: &str = "kept";
const FORMAT: i64 = 1;
/// A larger book or suite stays where it is.
const MAX_COPIED_BYTES: u64 = 64 << 20;
const MAX_SOURCE_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The command's name and its arguments.
    pub words: Vec<String>,
    /// Where it was run.
    pub directory: PathBuf,
    pub date: String,
    pub machine: String,
    pub is_finished: bool,
    /// The hash of the command's source, which names its copy.
    pub source: String,
    /// Words that name files, each with the path of its copy within the folder.
    pub inputs: Vec<(String, String)>,
    pub players: Vec<KeptPlayer>,
}

/// A personality. An executable stays where it is, since it may need the files around it.
#[derive(Clone, Debug)]
pub struct KeptPlayer {
    /// As the command line spells it.
    pub word: String,
    pub name: String,
    pub hash: String,
    pub source: String,
}

impl Origin {
    /// The origin of a run that begins here, at `date`. Copies its source, and the files that
    /// `inputs` name, each with its word.
    pub fn begin(
        folder: &Folder,
        date: String,
        snapshot: &Snapshot,
        inputs: &[(String, PathBuf)],
    ) -> Result<Self, String> {
        let mut copies = Vec::new();
        for (number, (word, path)) in (1..).zip(inputs) {
            let is_small =
                path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_COPIED_BYTES);
            if let Some(name) = path.file_name().filter(|_| is_small) {
                let copy = format!("{KEPT}/input-{number}/{}", name.display());
                folder.save(&copy, &read_bytes(path, MAX_COPIED_BYTES)?)?;
                copies.push((word.clone(), copy));
            }
        }
        Ok(Self {
            directory: std::env::current_dir().unwrap_or_default(),
            date,
            machine: machine(),
            source: keep_source(folder, snapshot)?,
            inputs: copies,
            ..Self::default()
        })
    }

    pub fn save(&self, folder: &Folder) -> Result<(), String> {
        let input = |(word, copy): &(_, _)| Record::default().text("word", word).text("copy", copy);
        let player = |KeptPlayer { word, name, hash, source }: &KeptPlayer| {
            let record = Record::default().text("word", word).text("name", name);
            record.text("hash", hash).text("source", source)
        };
        let record = Record::default()
            .bare("format", FORMAT)
            .texts("command", &self.words)
            .text("directory", self.directory.display())
            .text("date", &self.date)
            .text("machine", &self.machine)
            .bare("finished", self.is_finished)
            .text("source", &self.source)
            .tables("inputs", self.inputs.iter().map(input))
            .tables("players", self.players.iter().map(player));
        folder.save(ORIGIN_FILE, record.as_str().as_bytes()).map(drop)
    }

    /// `None` for a run that has no record of its command, such as one of the first release.
    pub fn read(folder: &Path) -> Result<Option<Self>, String> {
        let path = folder.join(ORIGIN_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let table = toml::parse(read_bytes(&path, toml::MAX_BYTES as u64)?);
        let table = table.map_err(cannot("read", &path))?;
        Self::from_fields(Fields(&table)).map(Some).ok_or(format!("{} is damaged", path.display()))
    }

    fn from_fields(fields: Fields) -> Option<Self> {
        let player = |player: Fields| {
            let [word, name, hash, source] =
                ["word", "name", "hash", "source"].map(|key| player.text(key));
            Some(KeptPlayer { word: word?, name: name?, hash: hash?, source: source? })
        };
        (fields.integer("format") == Some(FORMAT)).then_some(Self {
            words: fields.texts("command").filter(|words| !words.is_empty())?,
            directory: fields.text("directory")?.into(),
            date: fields.text("date")?,
            machine: fields.text("machine")?,
            is_finished: fields.boolean("finished")?,
            source: fields.text("source")?,
            inputs: fields.tables("inputs", |input| input.text("word").zip(input.text("copy")))?,
            players: fields.tables("players", player)?,
        })
    }

    /// The command as a shell would read it.
    pub fn command_line(&self) -> String {
        shell_line(&self.words)
    }
}

/// Where a run keeps the changes that a source had against its commit.
pub fn diff_file(source: &str) -> String {
    format!("{KEPT}/source-{source}.diff")
}

fn archive_file(source: &str) -> String {
    format!("{KEPT}/source-{source}.bin")
}

/// Copies a source into the folder, and returns its hash.
pub fn keep_source(folder: &Folder, snapshot: &Snapshot) -> Result<String, String> {
    let hash = snapshot.source.fingerprint().to_string();
    if !folder.path().join(archive_file(&hash)).exists() {
        if let Some(commit) = snapshot.commit().filter(|commit| commit.is_dirty()) {
            folder.save(&diff_file(&hash), commit.diff.as_bytes())?;
        }
        folder.save(&archive_file(&hash), &snapshot.archive())?;
    }
    Ok(hash)
}

pub fn kept_source(folder: &Path, hash: &str) -> Result<&'static Snapshot, String> {
    let path = folder.join(archive_file(hash));
    let snapshot = Snapshot::from_archive(&read_bytes(&path, MAX_SOURCE_BYTES)?);
    let whole = snapshot.filter(|snapshot| snapshot.source.fingerprint().to_string() == hash);
    Ok(Box::leak(Box::new(whole.ok_or(format!("{} is damaged", path.display()))?)))
}

fn machine() -> String {
    let about = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let processors = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{}, {processors} processors, {OS}", model.map_or(ARCH, |(_, name)| name.trim()))
}

/// Says so if the run in `folder` has more to do, and how to go on with it.
pub fn unfinished(folder: &Path) -> Option<String> {
    Origin::read(folder).ok()?.filter(|origin| !origin.is_finished)?;
    Some(if is_in_use(folder) {
        format!("{} is still running, so these results are not final.", folder.display())
    } else {
        stopped(folder)
    })
}

pub fn stopped(folder: &Path) -> String {
    let resume = shell_line(&[Path::new("resume"), folder]);
    format!("{} is unfinished. To go on with it, run: {resume}", folder.display())
}
