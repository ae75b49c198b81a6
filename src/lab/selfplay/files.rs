//! Reading self-play data: games in viriformat, and static scores in marlinformat.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use darkswitch::chess::viriformat::{PLY_BYTES, POSITION_BYTES, ScoredGame, unpack};
use darkswitch::chess::{Position, Score};

use crate::lab::run::cannot;

pub const GAMES_FILE: &str = "games.vf";
pub const STATIC_FILE: &str = "static.marlin";
/// Longer than the rules let a game be.
const MAX_GAME_BYTES: usize = POSITION_BYTES + PLY_BYTES * 20_000;

pub struct DataFile {
    pub path: PathBuf,
    /// How much of it is read, since `selfplay` may still be adding to it.
    pub bytes: u64,
}

impl DataFile {
    /// Each file once. A folder stands for its games.
    pub fn find(names: &[impl AsRef<Path>]) -> Result<Vec<Self>, String> {
        let mut files: Vec<Self> = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            let name = &if name.is_dir() { name.join(GAMES_FILE) } else { name.to_owned() };
            let path = name.canonicalize().map_err(cannot("read", name))?;
            let about = path.metadata().map_err(cannot("read", name))?;
            if !about.is_file() || about.len() < POSITION_BYTES as u64 {
                return Err(format!("{} holds no self-play data", name.display()));
            } else if files.iter().all(|other| other.path != path) {
                files.push(Self { path, bytes: about.len() });
            }
        }
        Ok(files)
    }

    pub fn is_static(&self) -> bool {
        self.path.extension() == Path::new(STATIC_FILE).extension()
    }
}

/// Shows `visit` each game within the first `limit` bytes of a file, and returns their length
/// without a torn last game. A missing file has no games.
pub fn read_games(
    path: &Path,
    limit: u64,
    mut visit: impl FnMut(&[u8], ScoredGame) -> Result<(), String>,
) -> Result<u64, String> {
    let mut reader = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(0),
        opened => BufReader::new(opened.map_err(cannot("read", path))?.take(limit)),
    };
    let (mut bytes, mut length) = (Vec::new(), 0);
    while next_game(&mut reader, &mut bytes).map_err(cannot("read", path))? {
        match ScoredGame::from_bytes(&bytes) {
            Ok(game) => visit(&bytes, game)?,
            // After a power cut, a file may end in zeros where its last game was.
            Err(_) if reader.by_ref().bytes().all(|byte| byte.is_ok_and(|it| it == 0)) => break,
            Err(why) => return Err(format!("{}: at byte {length}: {why}", path.display())),
        }
        length += bytes.len() as u64;
    }
    Ok(length)
}

/// False at the end of the file.
pub fn next_game(reader: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<bool> {
    bytes.clear();
    loop {
        let mut word = [0; PLY_BYTES];
        match reader.read_exact(&mut word) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(false),
            read => read?,
        }
        bytes.extend(word);
        if bytes.len() > POSITION_BYTES && word == [0; PLY_BYTES] || bytes.len() > MAX_GAME_BYTES {
            return Ok(true);
        }
    }
}

/// Shows `visit` each position with White's score.
pub fn read_static_scores(
    DataFile { path, bytes }: &DataFile,
    mut visit: impl FnMut(&Position, Score) -> Result<(), String>,
) -> Result<(), String> {
    let mut reader = BufReader::new(File::open(path).map_err(cannot("read", path))?);
    let (mut record, size) = ([0; POSITION_BYTES], POSITION_BYTES as u64);
    for start in (0..bytes / size).map(|index| index * size) {
        reader.read_exact(&mut record).map_err(cannot("read", path))?;
        let at_byte = |why| format!("{}: at byte {start}: {why}", path.display());
        let (position, score, _) = unpack(&record).map_err(at_byte)?;
        visit(&position, score)?;
    }
    Ok(())
}
