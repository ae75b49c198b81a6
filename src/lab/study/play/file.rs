//! The file that holds the game. It is rewritten after every move, so that an interruption loses
//! nothing, and it never takes the place of a file that was there before.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::lab::store::{self, cannot};

const MAX_NUMBER: u32 = 99_999;

pub struct GameFile {
    path: PathBuf,
    /// Whether the file at `path` is ours. It is made only once there is something to save.
    created: bool,
}

impl GameFile {
    /// Refuses a path that is taken or cannot be written.
    pub fn at(path: &Path) -> Result<Self, String> {
        Self::probe(path.to_owned()).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                format!("{} exists already; name a new file", path.display())
            }
            _ => format!("cannot create {}: {error}", path.display()),
        })
    }

    /// The first of `game-1.pgn`, `game-2.pgn` and so on that is free in a folder.
    pub fn numbered(folder: &Path) -> Result<Self, String> {
        first_free(folder, Self::probe).map_err(|error| {
            format!("cannot save the game in this folder ({error}); name a file with --pgn")
        })
    }

    fn probe(path: PathBuf) -> io::Result<Self> {
        File::create_new(&path)?;
        fs::remove_file(&path)?;
        Ok(Self { path, created: false })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_created(&self) -> bool {
        self.created
    }

    /// Replaces the contents in one step, so that the file always holds a whole game.
    pub fn save(&mut self, text: &str) -> Result<(), String> {
        if !self.created {
            self.create().map_err(cannot("write", &self.path))?;
        }
        store::save(&self.path, text.as_bytes())
    }

    /// Another game may have taken the name meanwhile; then this one moves to the next number.
    fn create(&mut self) -> io::Result<()> {
        let claim = |path: PathBuf| File::create_new(&path).map(|_| path);
        self.path = match claim(self.path.clone()) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                first_free(self.path.parent().unwrap_or(Path::new("")), claim)?
            }
            claimed => claimed?,
        };
        self.created = true;
        Ok(())
    }
}

fn first_free<T>(folder: &Path, claim: impl Fn(PathBuf) -> io::Result<T>) -> io::Result<T> {
    let is_taken = |error: &io::Error| error.kind() == ErrorKind::AlreadyExists;
    (1..=MAX_NUMBER)
        .map(|number| claim(folder.join(format!("game-{number}.pgn"))))
        .find(|attempt| !attempt.as_ref().is_err_and(is_taken))
        .unwrap_or_else(|| Err(ErrorKind::AlreadyExists.into()))
}
