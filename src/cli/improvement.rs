//! What a survey or SPSA has found: written down so that it can be used, and tested against the base.

use std::path::Path;

use crate::cli::driver::{Result, Session};
use crate::lab::experiments::against_base::AgainstBase;
use crate::lab::experiments::report::Tally;
use crate::lab::games::player::{BuildOptions, made_by};
use crate::lab::games::subject::{Parameter, PlayerVariant, Subject};
use crate::lab::output::text::shell_word;
use crate::lab::output::{Document, Json, Progress, note};

/// The values that were found, as the user can take them away.
pub struct Published {
    /// A personality's TOML file.
    personality: Option<String>,
    /// An executable's options, as a player and in OpenBench's format.
    player: Option<String>,
    options: Vec<(String, String)>,
    list: Option<(String, String)>,
}

impl Published {
    /// Writes `found` as `<name>.toml`, or for an executable its `numbers` as `<name>.txt`.
    pub fn write(
        subject: &Subject,
        found: &PlayerVariant,
        numbers: &[Parameter],
        name: &str,
        session: &Session,
    ) -> Result<Self> {
        let options = found.overrides.clone();
        let mut published = Self { personality: None, player: None, options, list: None };
        if let Some((base, settings)) = subject.personality().zip(found.player.settings()) {
            let path = base.publish(&session.folder, name, settings, &session.command)?;
            published.personality = Some(path.display().to_string());
            return Ok(published);
        }
        published.player = found.player.executable_path().map(|path| {
            let mut options = subject.base.player.options().to_vec();
            options.retain(|(name, _)| {
                !found.overrides.iter().any(|(new, _)| new.eq_ignore_ascii_case(name))
            });
            let all = options.iter().chain(&found.overrides);
            all.fold(path.display().to_string(), |text, (name, value)| {
                format!("{text}+{name}={value}")
            })
        });
        if !numbers.is_empty() {
            let lines: String = numbers.iter().map(|number| format!("{number}\n")).collect();
            let file = format!("{name}.txt");
            let text = made_by(&session.command) + &lines;
            let path = session.folder.publish(&[(&file, text.into_bytes())])?.join(&file);
            published.list = Some((path.display().to_string(), lines));
        }
        Ok(published)
    }

    pub fn personality(&self) -> Option<&str> {
        self.personality.as_deref()
    }

    /// Shows an executable's values.
    pub fn add_options(&self, document: &mut Document) {
        if let Some(player) = &self.player {
            document.sentence("The player with these options:").code(shell_word(player));
        }
        if let Some((path, lines)) = &self.list {
            document.sentence(format!("{path} has the numbers in OpenBench's format:")).code(lines);
        }
    }

    pub fn add_to(&self, json: Json) -> Json {
        let add = |all: Json, (name, value): &(String, String)| all.with(name, value);
        json.with("personality", self.personality())
            .with("player", self.player.as_deref())
            .with("options", self.options.iter().fold(Json::object(), add))
            .with("openbench", self.list.as_ref().map(|(path, _)| path))
    }
}

/// A match of a variant against its base, in a folder within the run's.
pub struct DirectMatch<'a> {
    pub subject: &'a Subject,
    pub variant: &'a PlayerVariant,
    pub terms: &'a AgainstBase,
    pub build: &'a BuildOptions,
}

impl DirectMatch<'_> {
    /// The variant's binary, and then the base's.
    pub fn binaries(&self, session: &Session) -> Result<Vec<std::path::PathBuf>> {
        let players = [self.variant, &self.subject.base].map(|side| side.player.clone());
        session.context.build(&players, self.build)
    }

    /// The variant's nodes are charged for a speed with this logarithm.
    pub fn play(
        &self,
        name: &str,
        folder: &Path,
        log_speed: f64,
        session: &Session,
    ) -> Result<Tally> {
        let Self { subject, variant, terms, .. } = self;
        let binaries = self.binaries(session)?;
        let run = terms.prepare(subject, variant, [&binaries[0], &binaries[1]], log_speed)?;
        note!("Playing {name} against {}", subject.name());
        let mut progress = Progress::new("games", run.games().filter(|_| terms.sprt.is_none()));
        let jobs = session.jobs.of(run.threads());
        Ok(terms.play(run, name, folder, jobs, &mut progress)?)
    }
}
