//! The traced twin as a process, which is started for each search.

use super::tracer::{Tracer, Twin};
use crate::lab::games::player::Player;
use darkswitch::chess::Game;
use darkswitch::personality::Settings;
use darkswitch::uci::twin_options;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;

/// What to build, live and traced, in order to explain `player`.
pub fn twin(player: &Player) -> Player {
    player.base().map_or_else(|| player.clone(), |base| base.variant(base.settings.structure()))
}

impl Tracer {
    /// `program` is the binary of the player's [`twin`].
    pub fn new(player: &Player, program: PathBuf) -> Self {
        Self {
            name: player.name().to_owned(),
            hash: player.description().map(|it| it.hash.to_string()).unwrap_or_default(),
            twin: Arc::new(Program(program)),
            settings: player.settings().cloned(),
        }
    }
}

struct Program(PathBuf);

impl Twin for Program {
    fn trace(
        &self,
        settings: Option<&Settings>,
        game: &Game,
        arguments: &str,
    ) -> Result<String, String> {
        let moves: String = game.moves().iter().map(|mv| format!(" {}", mv.uci(true))).collect();
        let commands = format!(
            "{}position fen {} moves{moves}\ntrace {arguments}\n",
            settings.map(set_options).unwrap_or_default(),
            game.start().fen()
        );
        let converse = || {
            let mut command = Command::new(&self.0);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            let mut child = command.spawn()?;
            // An engine that has died says why on its standard error.
            let _ = child.stdin.take().map(|mut input| input.write_all(commands.as_bytes()));
            child.wait_with_output()
        };
        let output = converse().map_err(|error| format!(" cannot be run: {error}"))?;
        let [answer, errors] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        match answer.lines().find_map(|line| line.strip_prefix("info string error: ")) {
            Some(error) if error.starts_with("unknown command") => {
                Err(" is from a version of the engine that cannot explain itself".to_owned())
            }
            Some(error) => Err(format!(": {error}")),
            None if !output.status.success() => {
                Err(format!(" stopped running ({}): {}", output.status, errors.trim()))
            }
            None => Ok(answer.into_owned()),
        }
    }
}

fn set_options(settings: &Settings) -> String {
    let seed = ("Seed", settings.values().random_choice.seed.to_string());
    let set = |(name, value)| format!("setoption name {name} value {value}\n");
    let plain = Settings::default();
    twin_options(&plain, settings).chain([seed]).map(set).collect()
}
