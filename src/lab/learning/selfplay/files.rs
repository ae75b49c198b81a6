//! Reading self-play data: games in viriformat, and static scores in marlinformat.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use darkswitch::chess::viriformat::{PLY_BYTES, POSITION_BYTES, ScoredGame, unpack};
use darkswitch::chess::{Position, Score};

use crate::lab::games::workers;
use crate::lab::store::cannot;

pub const GAMES_FILE: &str = "games.vf";
pub const STATIC_FILE: &str = "static.marlin";
/// Longer than the rules let a game be.
const MAX_GAME_BYTES: usize = POSITION_BYTES + PLY_BYTES * 20_000;
/// So many static scores are in memory at a time, and a thread takes so many of those at a time.
const STATIC_BLOCK: usize = 1 << 16;
const STATIC_SHARE: usize = 1 << 10;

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

/// Lets the `readers` share the work on each position with White's score, and shows `visit` what they
/// made of them, in the order of the file.
pub fn read_static_scores<R: Send, T: Send>(
    DataFile { path, bytes }: &DataFile,
    readers: &mut [R],
    read: impl Fn(&mut R, &Position, Score) -> T + Sync,
    mut visit: impl FnMut(T) -> Result<(), String>,
) -> Result<(), String> {
    let mut file = File::open(path).map_err(cannot("read", path))?;
    let count = bytes / POSITION_BYTES as u64;
    for first in (0..count).step_by(STATIC_BLOCK) {
        let mut block =
            vec![[0; POSITION_BYTES]; (count - first).min(STATIC_BLOCK as u64) as usize];
        file.read_exact(block.as_flattened_mut()).map_err(cannot("read", path))?;
        let shares = Vec::from_iter(block.chunks(STATIC_SHARE));
        let work = |reader: &mut R, share: u64| {
            let read_one = |(index, record): (u64, _)| {
                let start = index * POSITION_BYTES as u64;
                let at_byte = |why| format!("{}: at byte {start}: {why}", path.display());
                let (position, score, _) = unpack(record).map_err(at_byte)?;
                Ok(read(reader, &position, score))
            };
            let indices = first + share * STATIC_SHARE as u64..;
            indices.zip(shares[share as usize]).map(read_one).collect::<Result<Vec<T>, String>>()
        };
        let accept = |share: Vec<T>| share.into_iter().try_for_each(&mut visit);
        workers::in_order(readers, 0..shares.len() as u64, work, accept)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use darkswitch::chess::Variant;
    use darkswitch::chess::viriformat::pack;

    #[test]
    fn static_scores_keep_their_order_and_damage_is_placed() {
        let (start, count) = (Position::start(Variant::Chess), STATIC_BLOCK + STATIC_SHARE + 5);
        let scores = Vec::from_iter((0..count).map(|index| Score(index as i32 % 30_000)));
        let mut records = Vec::from_iter(scores.iter().map(|&score| pack(&start, score, None)));
        let path = std::env::temp_dir().join(format!("darkswitch-{}.marlin", std::process::id()));
        let read = |records: &[[u8; POSITION_BYTES]]| {
            std::fs::write(&path, records.as_flattened()).unwrap();
            let (file, mut seen) = (DataFile::find(&[&path]).unwrap().remove(0), Vec::new());
            let keep = |score| {
                seen.push(score);
                Ok(())
            };
            read_static_scores(&file, &mut [(); 3], |(), _, score| score, keep).map(|()| seen)
        };
        assert!(read(&records) == Ok(scores));
        records[count - 2] = [0xff; POSITION_BYTES];
        let error = read(&records).unwrap_err();
        assert!(error.contains(&format!("at byte {}:", (count - 2) * POSITION_BYTES)), "{error}");
        std::fs::remove_file(path).unwrap();
    }
}
