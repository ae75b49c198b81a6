//! `origin.toml`: the command that began a run, and the copies that let it go on without anything
//! outside its folder.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use darkswitch::chess::notation::text::read_bytes;
use darkswitch::forge::{self, Snapshot};
use darkswitch::personality::Fingerprint;
use darkswitch::personality::toml::{self, Table, Value, quote};

use super::{cannot, save};
use crate::lab::games::pgn;
use crate::lab::games::player::{Description, Player};

const ORIGIN_FILE: &str = "origin.toml";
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
    /// The source that was current, by the name of its copy.
    source: String,
    /// Words that name files, each with the path of its copy.
    inputs: Vec<(String, String)>,
    players: Vec<KeptPlayer>,
}

/// A personality. An executable stays where it is, since it may need the files around it.
#[derive(Clone, Debug)]
struct KeptPlayer {
    /// As the command line spells it.
    word: String,
    name: String,
    hash: String,
    source: String,
}

/// A player of the command, with its binary if that is all that the run needs of it.
pub struct Participant<'a> {
    pub word: &'a str,
    pub player: &'a Player,
    pub binary: Option<&'a Path>,
}

impl Origin {
    /// Notes the command in a folder that this program has locked. The first time, it also copies
    /// the players, their source, and the files that `inputs` name.
    pub fn record(
        folder: &Path,
        words: Vec<String>,
        inputs: &[&str],
        participants: &[Participant],
    ) -> Result<(), String> {
        let earlier = Self::read(folder).ok().flatten();
        let mut origin = Self {
            words,
            directory: std::env::current_dir().unwrap_or_default(),
            date: earlier.map_or_else(|| pgn::timestamp(SystemTime::now()), |it| it.date),
            machine: machine(),
            source: keep_source(folder, crate::lab::games::player::current())?,
            ..Self::default()
        };
        for (number, &word) in (1..).zip(inputs) {
            let is_small =
                fs::metadata(word).is_ok_and(|it| it.is_file() && it.len() <= MAX_COPIED_BYTES);
            if let Some(name) = Path::new(word).file_name().filter(|_| is_small) {
                let copy = format!("{KEPT}/input-{number}/{}", name.display());
                save(&folder.join(&copy), &read_bytes(word.as_ref(), MAX_COPIED_BYTES)?)?;
                origin.inputs.push((word.to_owned(), copy));
            }
        }
        for participant in participants {
            origin.players.extend(KeptPlayer::keep(folder, participant, origin.players.len())?);
        }
        origin.save(folder)
    }

    pub fn set_finished(folder: &Path, is_finished: bool) -> Result<(), String> {
        Self::read(folder)?.map_or(Ok(()), |origin| Self { is_finished, ..origin }.save(folder))
    }

    fn save(&self, folder: &Path) -> Result<(), String> {
        let words: Vec<String> = self.words.iter().map(|word| quote(word)).collect();
        let mut text = format!(
            "format = {FORMAT}\ncommand = [{}]\ndirectory = {}\ndate = {}\nmachine = {}\n\
             finished = {}\nsource = {}\n",
            words.join(", "),
            quote(&self.directory.to_string_lossy()),
            quote(&self.date),
            quote(&self.machine),
            self.is_finished,
            quote(&self.source),
        );
        for (word, copy) in &self.inputs {
            text += &format!("\n[[inputs]]\nword = {}\ncopy = {}\n", quote(word), quote(copy));
        }
        for KeptPlayer { word, name, hash, source } in &self.players {
            let [word, name, hash, source] = [word, name, hash, source].map(|it| quote(it));
            text += &format!(
                "\n[[players]]\nword = {word}\nname = {name}\nhash = {hash}\nsource = {source}\n"
            );
        }
        save(&folder.join(ORIGIN_FILE), text.as_bytes())
    }

    /// `None` for a run that has no record of its command, such as one of the first release.
    pub fn read(folder: &Path) -> Result<Option<Self>, String> {
        let path = folder.join(ORIGIN_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let table = toml::parse(read_bytes(&path, toml::MAX_BYTES as u64)?);
        let table = table.map_err(cannot("read", &path))?;
        Self::from_toml(&table).map(Some).ok_or(format!("{} is damaged", path.display()))
    }

    fn from_toml(table: &Table) -> Option<Self> {
        let items = |key| match table.get(key) {
            Some(Value::Array(items)) => &items[..],
            _ => &[],
        };
        let text = |table: &Table, key| Some(table.get(key)?.as_str()?.to_owned());
        let field = |item: &Value, key| text(item.as_table()?, key);
        let input = |item| field(item, "word").zip(field(item, "copy"));
        let player = |item| {
            let [word, name, hash, source] =
                ["word", "name", "hash", "source"].map(|it| field(item, it));
            Some(KeptPlayer { word: word?, name: name?, hash: hash?, source: source? })
        };
        let words = items("command").iter().map(|word| Some(word.as_str()?.to_owned()));
        (table.get("format")?.as_integer()? == FORMAT).then_some(Self {
            words: words.collect::<Option<_>>().filter(|words: &Vec<_>| !words.is_empty())?,
            directory: text(table, "directory")?.into(),
            date: text(table, "date")?,
            machine: text(table, "machine")?,
            is_finished: matches!(table.get("finished")?, Value::Boolean(true)),
            source: text(table, "source")?,
            inputs: items("inputs").iter().map(input).collect::<Option<_>>()?,
            players: items("players").iter().map(player).collect::<Option<_>>()?,
        })
    }

    /// The command as a shell would read it.
    pub fn command_line(&self) -> String {
        shell_line(&self.words)
    }

    /// Makes the kept source and players those of this program, and returns the command's words
    /// with the kept files in them. It must come before any other use of either.
    pub fn restore(&self, folder: &Path) -> Result<Vec<String>, String> {
        drop(crate::lab::games::player::CURRENT.set(kept_source(folder, &self.source)?));
        let players = self.players.iter().enumerate().map(|(index, it)| it.restore(folder, index));
        Player::substitute(players.collect::<Result<_, _>>()?);
        let word = |word: &String| match self.inputs.iter().find(|(original, _)| original == word) {
            Some((_, copy)) => folder.join(copy).to_string_lossy().into_owned(),
            None => word.clone(),
        };
        Ok(self.words.iter().map(word).collect())
    }
}

impl KeptPlayer {
    fn folder(run: &Path, index: usize) -> PathBuf {
        run.join(KEPT).join(format!("player-{}", index + 1))
    }

    fn keep(run: &Path, participant: &Participant, index: usize) -> Result<Option<Self>, String> {
        let Participant { word, player, binary } = *participant;
        let Some(Description { hash, mut toml, snapshot, .. }) = player.description() else {
            return Ok(None);
        };
        let folder = Self::folder(run, index);
        if let Some(binary) = binary {
            forge::install(binary, &folder.join(format!("engine{EXE_SUFFIX}")))?;
        } else if let Some(settings) = player.settings() {
            let files = [
                ("weights", "weights.txt", settings.weights().map(str::as_bytes)),
                ("file", "network.bin", settings.network_file()),
            ];
            for (key, name, bytes) in files {
                let Some(bytes) = bytes else { continue };
                save(&folder.join(name), bytes)?;
                let (start, own) = (format!("{key} = "), format!("{key} = \"{name}\""));
                let local = |line| if str::starts_with(line, &start) { &own[..] } else { line };
                toml = toml.lines().map(local).flat_map(|line| [line, "\n"]).collect();
            }
        }
        save(&folder.join("personality.toml"), toml.as_bytes())?;
        let (word, name) = (word.to_owned(), player.name().to_owned());
        Ok(Some(Self { word, name, hash: hash.to_string(), source: keep_source(run, snapshot)? }))
    }

    fn restore(&self, run: &Path, index: usize) -> Result<(String, Player), String> {
        let folder = Self::folder(run, index);
        let (file, binary) =
            (folder.join("personality.toml"), folder.join(format!("engine{EXE_SUFFIX}")));
        let snapshot = &*Box::leak(Box::new(kept_source(run, &self.source)?));
        let player = if binary.exists() {
            let hash =
                u64::from_str_radix(&self.hash, 16).map_err(cannot("read the hash in", run))?;
            let toml = fs::read_to_string(&file).map_err(cannot("read", &file))?;
            let description =
                Description { hash: Fingerprint(hash), toml, notes: Vec::new(), snapshot };
            Player::kept(&self.name, description, binary)
        } else if snapshot.matches_program(&forge::source::TABLE_PATHS) {
            Player::from_settings(snapshot.personalities().load_path(&file)?.named(&self.name))
        } else {
            return Err(format!(
                "{} has another switch table than this program; use the darkswitch that began the run",
                self.name
            ));
        };
        Ok((self.word.clone(), player))
    }
}

/// Where a run keeps the changes that a source had against its commit.
pub fn diff_file(run: &Path, source: &str) -> PathBuf {
    run.join(KEPT).join(format!("source-{source}.diff"))
}

fn archive_file(run: &Path, source: &str) -> PathBuf {
    diff_file(run, source).with_extension("bin")
}

fn keep_source(run: &Path, snapshot: &Snapshot) -> Result<String, String> {
    let id = snapshot.source.fingerprint().to_string();
    if !archive_file(run, &id).exists() {
        if let Some(commit) = snapshot.commit().filter(|commit| commit.is_dirty()) {
            save(&diff_file(run, &id), commit.diff.as_bytes())?;
        }
        save(&archive_file(run, &id), &snapshot.archive())?;
    }
    Ok(id)
}

fn kept_source(run: &Path, id: &str) -> Result<Snapshot, String> {
    let path = archive_file(run, id);
    let snapshot = Snapshot::from_archive(&read_bytes(&path, MAX_SOURCE_BYTES)?);
    snapshot
        .filter(|it| it.source.fingerprint().to_string() == id)
        .ok_or(format!("{} is damaged", path.display()))
}

fn machine() -> String {
    let about = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let processors = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{}, {processors} processors, {OS}", model.map_or(ARCH, |(_, name)| name.trim()))
}

/// `darkswitch` with these arguments, quoted so that a POSIX shell takes each as it is.
pub fn shell_line(words: &[impl AsRef<str>]) -> String {
    let quoted = |word: &str| {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "+,-./:=_@".contains(c);
        let is_plain = !word.is_empty() && word.chars().all(is_plain);
        if is_plain { format!(" {word}") } else { format!(" '{}'", word.replace('\'', r"'\''")) }
    };
    format!("darkswitch{}", words.iter().map(|word| quoted(word.as_ref())).collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_stays_one_word_in_the_shell() {
        let line = super::shell_line(&["a+tt.probes=2", "it's $(x).toml", ""]);
        assert_eq!(line, r"darkswitch a+tt.probes=2 'it'\''s $(x).toml' ''");
    }
}
