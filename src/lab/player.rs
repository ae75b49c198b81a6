//! Players as the command line names them, and the binaries that play for them.

use std::path::{Path, PathBuf};

use darkswitch::forge::Forge;
use darkswitch::personality::{Settings, is_toml_path, one_line};

/// A personality, or any UCI executable.
#[derive(Clone, Debug)]
pub struct Player(Engine);

#[derive(Clone, Debug)]
enum Engine {
    Personality(Settings),
    Executable { name: String, path: PathBuf },
}

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// A `target-cpu` of rustc; without one, this machine's.
    pub cpu: Option<String>,
    pub live: bool,
    pub stats: bool,
}

impl Player {
    /// Reads a shipped name or a `.toml` path, either with overrides, or the path of an executable.
    pub fn parse(text: &str) -> Result<Player, String> {
        let (base, overrides) = split_overrides(text);
        let is_path = base.contains(std::path::is_separator) || base.ends_with(".exe");
        // `build --out` puts the overrides into the binary's name.
        let names_binary = is_path && !overrides.is_empty() && Path::new(text).is_file();
        let settings = if names_binary || (is_path && !is_toml_path(base)) {
            return Self::executable(text).map_err(|error| explain(error, text));
        } else if is_toml_path(base) {
            Settings::load(base)?
        } else {
            Settings::shipped(base).map_err(|error| explain(error.to_string(), base))?
        };
        Ok(Self::from_settings(settings.with_overrides(&overrides)?))
    }

    pub fn from_settings(settings: Settings) -> Player {
        Player(Engine::Personality(settings))
    }

    fn executable(text: &str) -> Result<Player, String> {
        let refuse =
            |why: &dyn ToString| format!("cannot run {}: {}", one_line(text), why.to_string());
        let path = std::path::absolute(text).map_err(|error| refuse(&error))?;
        if !is_executable(&path.metadata().map_err(|error| refuse(&error))?) {
            return Err(refuse(&"it is not an executable file"));
        }
        let name = one_line(&path.file_name().unwrap_or_default().to_string_lossy());
        Ok(Player(Engine::Executable { name, path }))
    }

    /// A personality's name with its overrides, or an executable's file name.
    pub fn name(&self) -> &str {
        match &self.0 {
            Engine::Personality(settings) => settings.name(),
            Engine::Executable { name, .. } => name,
        }
    }

    /// `None` for an executable.
    pub fn settings(&self) -> Option<&Settings> {
        match &self.0 {
            Engine::Personality(settings) => Some(settings),
            Engine::Executable { .. } => None,
        }
    }

    /// The settings of a player that has to be a personality.
    pub fn personality(text: &str) -> Result<Settings, String> {
        match Self::parse(text)?.0 {
            Engine::Personality(settings) => Ok(settings),
            Engine::Executable { name, .. } => {
                Err(format!("{name} is an executable; give a shipped name or a .toml file"))
            }
        }
    }
}

/// The binary of each player, in order. Those that are not cached are compiled in one batch.
/// `progress` is told how many of how many binaries are compiled, unless all are cached.
pub fn build_all_reporting(
    players: &[Player],
    options: &BuildOptions,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<PathBuf>, String> {
    let personalities: Vec<&Settings> = players.iter().filter_map(Player::settings).collect();
    let mut forged = Vec::new().into_iter();
    // Executables alone need no compiler.
    if !personalities.is_empty() {
        let mut forge = Forge::new(options.cpu.as_deref())?;
        forge.stats |= options.stats;
        forged = forge.build(&personalities, options.live, progress)?.into_iter();
    }
    let binary = |player: &Player| match &player.0 {
        Engine::Personality(_) => forged.next().expect("the forge returns a binary for each"),
        Engine::Executable { path, .. } => path.clone(),
    };
    Ok(players.iter().map(binary).collect())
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

/// Adds what was probably meant by a `text` that names no player.
fn explain(error: String, text: &str) -> String {
    if text.contains('+') {
        format!("{error}\nAn override is +table.key=value, after a shipped name or a .toml file.")
    } else if text.contains(std::path::is_separator) {
        error
    } else {
        let text = one_line(text);
        format!(
            "{error}\nA file is named with .toml, and an executable by a path such as ./{text}."
        )
    }
}

#[cfg(unix)]
fn is_executable(file: &std::fs::Metadata) -> bool {
    file.is_file() && std::os::unix::fs::MetadataExt::mode(file) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(file: &std::fs::Metadata) -> bool {
    file.is_file()
}

#[cfg(test)]
mod tests {
    use super::*;
    use darkswitch::personality::Value;

    #[test]
    fn only_a_plus_before_a_dotted_key_begins_an_override() {
        let (base, overrides) = split_overrides("c++/a+b.toml+tt.read_depth=+1+eval.weights=x+y=z");
        assert_eq!(base, "c++/a+b.toml");
        assert_eq!(overrides, [("tt.read_depth", "+1"), ("eval.weights", "x+y=z")]);
    }

    #[test]
    fn a_name_and_its_file_are_one_personality() {
        let by_name = Player::personality("turochamp+tt.probes=2").unwrap();
        let by_file = Player::personality("personalities/turochamp.toml+tt.probes=2").unwrap();
        assert_eq!((by_name.name(), by_name.hash()), (by_file.name(), by_file.hash()));
        assert_eq!(by_name.name(), "turochamp+tt.probes=2");
        assert_eq!(by_name.get("tt.probes"), Some(Value::Int(2)));
    }

    #[test]
    fn an_executable_stands_for_itself() {
        let program = std::env::current_exe().unwrap();
        let player = Player::parse(program.to_str().unwrap()).unwrap();
        assert!(player.settings().is_none());
        let binaries = build_all_reporting(&[player], &BuildOptions::default(), &mut |_, _| ());
        assert_eq!(binaries.unwrap(), [program]);
    }

    #[test]
    fn mistakes_are_explained() {
        for (text, expected) in [
            ("turochump", "did you mean `turochamp`?"),
            ("", "no shipped personality"),
            ("stockfish", "./stockfish"),
            ("turochamp+null_move", "+table.key=value"),
            ("./absent+tt.probes=1", "after a shipped name"),
            ("absent.toml", "cannot read absent.toml"),
            ("./src", "not an executable file"),
        ] {
            let error = Player::parse(text).unwrap_err();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
