//! From files and overrides to settings.

use std::path::{Path, PathBuf};

use super::error::{Error, excerpt, nearest, one_line};
use super::shipped::{Location, ShippedFiles};
use super::{Group, Key, Settings, TABLE, Value, check, network, pinned, toml};

/// The most files in one chain of `extends`.
pub const MAX_CHAIN: usize = 32;

impl Settings {
    /// A personality of `personalities/`, as it was when the program was built.
    pub fn shipped(name: &str) -> Result<Self, Error> {
        ShippedFiles::embedded().load(name)
    }

    /// The personality in a file, named after it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        ShippedFiles::embedded().load_path(path.as_ref())
    }

    /// A personality named `custom`. Paths in `text` are relative to the working directory.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        let file = TomlFile { location: &Location::text(), bytes: text.as_bytes() };
        Ok(file.resolve_whole(ShippedFiles::embedded())?.named("custom"))
    }

    /// Changes one key and nothing else, as a UCI option does: the value must suit the key, but it
    /// may have no effect until other keys change.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let key = check::dotted_key(name).map_err(Error::new)?;
        self.write(&[(key, check::typed_value(key, text, self.shipped).map_err(Error::new)?)]);
        Ok(())
    }

    /// Applies `(table.key, value)` pairs together, as if from a file that extends this one, and
    /// adds them to the name. An override that can have no effect is an error.
    pub fn with_overrides(
        &self,
        overrides: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<Self, Error> {
        let mut changed = self.clone();
        let mut applied: Vec<(&Key, String)> = Vec::new();
        let mut values = Vec::new();
        for (name, text) in overrides {
            let spelling = format!("+{}={}", name.as_ref(), text.as_ref());
            let refuse = |message| Error::at(excerpt(&spelling), message);
            let key = check::dotted_key(name.as_ref()).map_err(refuse)?;
            if applied.iter().any(|(earlier, _)| *earlier == key) {
                return Err(refuse(format!("{} is overridden twice", key.name)));
            }
            let value = check::typed_value(key, text.as_ref(), self.shipped).map_err(refuse)?;
            changed.mention(key.group());
            values.push((key, value));
            changed.name += &one_line(&spelling);
            applied.push((key, spelling));
        }
        changed.write(&values);
        for (key, spelling) in applied {
            changed
                .check_override(key)
                .map_err(|message| Error::at(excerpt(&spelling), message))?;
        }
        network::settle(&mut changed).map_err(|why| Error::at(excerpt(&changed.name), why))?;
        Ok(changed)
    }

    fn check_override(&self, key: &'static Key) -> Result<(), String> {
        // Whatever else keeps a heuristic off, asking for it to be off is granted.
        let turns_off = key.is_switch() && !self.is_wanted(key.group());
        match self.why_idle(key) {
            Some(reason) if !turns_off => Err(format!("this override has no effect: {reason}")),
            _ => check::band(self, key),
        }
    }

    /// Naming a table turns it on, unless `enabled` says otherwise.
    fn mention(&mut self, group: &Group) {
        if let Some(switch) = group.switch() {
            self.written.entry(switch.name).or_insert(Value::Bool(true));
        }
    }
}

impl ShippedFiles {
    pub fn load(self, name: &str) -> Result<Settings, Error> {
        let location = &self.locate(name).map_err(Error::new)?;
        let bytes = &self.read(location).map_err(Error::new)?;
        Ok(TomlFile { location, bytes }.resolve_whole(self)?.named(name))
    }

    /// The personality in a file, which may extend one of these.
    pub fn load_path(self, path: &Path) -> Result<Settings, Error> {
        self.load_bytes(path, &self.read(&Location::Disk(path.to_owned())).map_err(Error::new)?)
    }

    /// As [`Self::load_path`], for a file that has been read already.
    pub fn load_bytes(self, path: &Path, bytes: &[u8]) -> Result<Settings, Error> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let file = TomlFile { location: &Location::Disk(path.to_owned()), bytes };
        Ok(file.resolve_whole(self)?.named(name))
    }

    /// The personality that a shipped name or a `.toml` path stands for.
    pub fn load_either(self, text: &str) -> Result<Settings, Error> {
        if is_toml_path(text) { self.load_path(text.as_ref()) } else { self.load(text) }
    }
}

/// Whether `text` names a personality by its file, not by its shipped name.
pub fn is_toml_path(text: &str) -> bool {
    text.to_ascii_lowercase().ends_with(".toml")
}

/// Splits at each `+table.key=`, so that any other `+` can be part of a path or a number.
pub fn split_overrides(text: &str) -> (&str, Vec<(&str, &str)>) {
    let mut base = text;
    let mut overrides = Vec::new();
    for (plus, _) in text.rmatch_indices('+') {
        let is_part = |next: char| next.is_ascii_alphanumeric() || "_-.".contains(next);
        let pair = base[plus + 1..].split_once('=');
        if let Some(pair) = pair.filter(|(key, _)| key.contains('.') && key.chars().all(is_part)) {
            overrides.push(pair);
            base = &base[..plus];
        }
    }
    overrides.reverse();
    (base, overrides)
}

/// The files that extend the one which is being read.
#[derive(Default)]
struct Chain {
    files: Vec<PathBuf>,
    /// Whether one of them asks for the [`pinned`] evaluation.
    is_pinned: bool,
}

struct TomlFile<'a> {
    location: &'a Location,
    bytes: &'a [u8],
}

impl TomlFile<'_> {
    fn error(&self, line: usize, message: String) -> Error {
        self.location.error(self.bytes, line, message)
    }

    fn resolve_whole(&self, shipped: ShippedFiles) -> Result<Settings, Error> {
        let mut settings = self.resolve(shipped, &mut Chain::default())?;
        network::settle(&mut settings).map_err(|why| Error::at(self.location.to_string(), why))?;
        Ok(settings)
    }

    fn parse(&self) -> Result<toml::Table, Error> {
        toml::parse(self.bytes).map_err(|error| self.error(error.line, error.message))
    }

    /// The path of this file within `personalities/`, if it is shipped or is a checkout's copy of that.
    fn shipped_file(&self, shipped: ShippedFiles) -> Option<&str> {
        match self.location {
            Location::Shipped(file) => Some(file),
            Location::Disk(path) => path.file_name()?.to_str().filter(|file| {
                path.ends_with(Path::new("personalities").join(file))
                    && shipped.get(file) == Some(self.bytes)
            }),
        }
    }

    fn resolve(&self, shipped: ShippedFiles, chain: &mut Chain) -> Result<Settings, Error> {
        let root = self.parse()?;
        let shipped_file = self.shipped_file(shipped);
        let pinned_evaluation = shipped_file.and_then(pinned::evaluation_of);
        // The flagship and its styles follow each other, whatever tables they have.
        let is_pinned = chain.is_pinned;
        chain.is_pinned =
            pinned_evaluation.is_none() && (is_pinned || pinned::is_asked_for(self.bytes, &root));
        chain.files.push(self.location.canonical());
        let mut settings = match root.entries().iter().find(|(name, _)| *name == "extends") {
            Some((_, entry)) => self.inherit(entry, shipped, chain)?,
            None => Settings { shipped, ..Settings::default() },
        };
        self.apply(&root, &mut settings)?;
        match shipped_file.zip(pinned_evaluation) {
            Some((file, texts)) if is_pinned => self.with_evaluation(&settings, file, texts),
            _ => Ok(settings),
        }
    }

    /// `today`, the settings of this shipped `file`, with the evaluation of `texts` for its own.
    fn with_evaluation(
        &self,
        today: &Settings,
        file: &str,
        texts: &[&str],
    ) -> Result<Settings, Error> {
        let mut settings = today.clone();
        for key in Key::all().filter(|key| key.group().is_evaluation()) {
            settings.written.remove(key.name);
        }
        for text in texts {
            let evaluation = TomlFile { location: self.location, bytes: text.as_bytes() };
            evaluation.apply(&evaluation.parse()?, &mut settings)?;
        }
        settings.pinned_from = (!settings.diff(today).is_empty()).then(|| file.to_owned());
        Ok(settings)
    }

    /// Writes this file's own keys over those that it inherits.
    fn apply(&self, root: &toml::Table, settings: &mut Settings) -> Result<(), Error> {
        for (name, entry) in root.entries() {
            match (name, &entry.value) {
                ("extends", _) => {}
                ("description", _) => settings.description = self.text(name, entry)?.to_owned(),
                (_, toml::Value::Table(table)) => {
                    let group = check::group(name).map_err(|why| self.error(entry.line, why))?;
                    self.apply_table(group, table, settings)?;
                }
                (_, value) => return Err(self.error(entry.line, misplaced(name, value))),
            }
        }
        Ok(())
    }

    fn text<'e>(&self, name: &str, entry: &'e toml::Entry) -> Result<&'e str, Error> {
        entry.value.as_str().ok_or_else(|| {
            let found = entry.value.type_name();
            self.error(entry.line, format!("{name} must be a string, not {found}"))
        })
    }

    fn inherit(
        &self,
        extends: &toml::Entry,
        shipped: ShippedFiles,
        chain: &mut Chain,
    ) -> Result<Settings, Error> {
        let refuse = |message| self.error(extends.line, message);
        let parent = self.text("extends", extends)?;
        let location = &if is_toml_path(parent) || parent.contains(std::path::is_separator) {
            self.location.neighbour(parent)
        } else {
            shipped.locate(parent).map_err(|why| refuse(why + " (a file's name ends in .toml)"))?
        };
        if let Some(start) = chain.files.iter().position(|file| *file == location.canonical()) {
            let cycle = chain.files[start..].iter().chain([&chain.files[start]]);
            let names: Vec<_> = cycle.map(|file| file.to_string_lossy()).collect();
            return Err(refuse(format!("`extends` forms a cycle: {}", names.join(" -> "))));
        }
        if chain.files.len() == MAX_CHAIN {
            return Err(refuse(format!(
                "`extends` chains more than the limit of {MAX_CHAIN} files"
            )));
        }
        TomlFile { location, bytes: &shipped.read(location).map_err(refuse)? }
            .resolve(shipped, chain)
    }

    fn apply_table(
        &self,
        group: &Group,
        table: &toml::Table,
        settings: &mut Settings,
    ) -> Result<(), Error> {
        settings.mention(group);
        let mut values = Vec::new();
        let mut keys = Vec::new();
        for (name, entry) in table.entries() {
            let refuse = |message| self.error(entry.line, message);
            let key = check::key(group, name).map_err(refuse)?;
            let value = check::value(key, &entry.value, self.location, settings.shipped);
            values.push((key, value.map_err(refuse)?));
            keys.push((key, entry.line));
        }
        settings.write(&values);
        keys.into_iter().try_for_each(|(key, line)| {
            check::band(settings, key).map_err(|why| self.error(line, why))
        })
    }
}

/// Explains a value that stands above the first table.
fn misplaced(name: &str, value: &toml::Value) -> String {
    if Group::find(name).is_some() {
        return format!("`{name}` must be a table, written [{name}], not {}", value.type_name());
    }
    if let Some(key) = Key::all().find(|key| key.short_name() == name) {
        return format!("`{name}` belongs under a table, such as [{}]", key.group().name);
    }
    let known = TABLE.iter().map(|group| group.name).chain(Key::all().map(|key| key.name));
    let near = nearest(name, known.chain(["description", "extends"])).unwrap_or_default();
    format!("unknown key `{}`; did you mean `{near}`?", excerpt(name))
}
