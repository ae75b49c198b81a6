//! Reading self-play data: games in viriformat, and static scores in marlinformat.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use darkswitch::chess::viriformat::{FormatError, PLY_BYTES, POSITION_BYTES, ScoredGame, unpack};
use darkswitch::chess::{Position, Score};
use darkswitch::personality::Fingerprint;

use crate::lab::store::cannot;

pub const GAMES_FILE: &str = "games.vf";
pub const STATIC_FILE: &str = "static.marlin";
/// Longer than the rules let a game be.
const MAX_GAME_BYTES: usize = POSITION_BYTES + PLY_BYTES * 20_000;
const CHUNK_BYTES: u64 = 64 << 10;
/// A sound position ends in so many zeros at most: half its move number, its score, its result and
/// a spare byte.
const MAX_POSITION_ZEROS: u64 = 5;
const FORMATS: &str = "Games are read in viriformat only. `train` also reads positions in marlinformat, \
                       from a file whose name ends in .marlin.";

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
            if !about.is_file() || about.len() == 0 {
                return Err(format!("{} holds no self-play data", name.display()));
            } else if files.iter().all(|other| other.path != path) {
                let file = Self { path, bytes: about.len() };
                file.check_format()?;
                files.push(file);
            }
        }
        Ok(files)
    }

    pub fn is_static(&self) -> bool {
        self.path.extension() == Path::new(STATIC_FILE).extension()
    }

    /// Of the bytes that are read.
    pub fn fingerprint(&self) -> Result<Fingerprint, String> {
        let mut hash = Fingerprint::EMPTY;
        for start in (0..self.bytes).step_by(CHUNK_BYTES as usize) {
            hash = hash.with(read_range(&self.path, start, self.bytes.min(start + CHUNK_BYTES))?);
        }
        Ok(hash)
    }

    pub fn read(&self, range: Range<u64>) -> Result<Vec<u8>, String> {
        read_range(&self.path, range.start, range.end)
    }

    /// The length of a file of static scores without a torn last record.
    pub fn whole_static_bytes(&self) -> Result<u64, String> {
        let before_zeros = length_before_zeros(&self.path, self.bytes)?;
        let is_torn = self.bytes - before_zeros > MAX_POSITION_ZEROS;
        let sound = if is_torn { before_zeros } else { self.bytes };
        Ok(sound - sound % POSITION_BYTES as u64)
    }

    /// Shows `visit` each position with White's score, in a range of whole records.
    pub fn read_static_scores(
        &self,
        range: Range<u64>,
        mut visit: impl FnMut(&Position, Score) -> Result<(), String>,
    ) -> Result<(), String> {
        for first in range.clone().step_by(CHUNK_BYTES as usize) {
            let chunk = self.read(first..range.end.min(first + CHUNK_BYTES))?;
            for (record, start) in chunk.as_chunks().0.iter().zip((first..).step_by(POSITION_BYTES))
            {
                let at_byte = |error| unreadable(&self.path, "marlinformat", start, &error);
                let (position, score, _) = unpack(record).map_err(at_byte)?;
                visit(&position, score)?;
            }
        }
        Ok(())
    }

    /// Neither format has a signature, so the first game or the first positions must be sound. A file
    /// of either format begins with one sound position.
    fn check_format(&self) -> Result<(), String> {
        let head = read_range(&self.path, 0, self.bytes.min(MAX_GAME_BYTES as u64))?;
        let checked = if !self.is_static() {
            ScoredGame::from_bytes(&head).map(drop)
        } else if head.len() < POSITION_BYTES {
            Err(FormatError::Invalid("it is shorter than a position".into()))
        } else {
            head.as_chunks().0.iter().take(2).try_for_each(|record| unpack(record).map(drop))
        };
        let format = if self.is_static() { "marlinformat" } else { "viriformat" };
        checked.map_err(|error| unreadable(&self.path, format, 0, &error))
    }
}

fn unreadable(path: &Path, format: &str, offset: u64, error: &FormatError) -> String {
    let name = path.display();
    match (offset, error) {
        (0, FormatError::CutShort) => {
            format!("{name} is not {format}, or has no whole game yet. {FORMATS}")
        }
        (0, _) => format!("{name} is not {format} ({error}). {FORMATS}"),
        _ => format!("{name} is damaged or not {format}, at byte {offset}: {error}. {FORMATS}"),
    }
}

fn read_range(path: &Path, start: u64, end: u64) -> Result<Vec<u8>, String> {
    let mut bytes = vec![0; (end - start) as usize];
    let mut read = || {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes)
    };
    read().map_err(cannot("read", path))?;
    Ok(bytes)
}

/// The length of a file's first `limit` bytes without the zeros at their end. After a power cut, a
/// file may end in any number of zeros where data was. A missing file is empty.
pub fn length_before_zeros(path: &Path, limit: u64) -> Result<u64, String> {
    let mut end = path.metadata().map_or(0, |about| about.len()).min(limit);
    while end > 0 {
        let start = end.saturating_sub(CHUNK_BYTES);
        if let Some(last) = read_range(path, start, end)?.iter().rposition(|&byte| byte != 0) {
            return Ok(start + last as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}

/// Shows `visit` each game within the first `limit` bytes of a file, but for a torn last one. A game
/// that only zeros follow counts as torn, since it may be the start of a longer one. A missing file
/// has no games.
pub fn read_games(
    path: &Path,
    limit: u64,
    mut visit: impl FnMut(&[u8], ScoredGame) -> Result<(), String>,
) -> Result<(), String> {
    let mut reader = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        opened => BufReader::new(opened.map_err(cannot("read", path))?.take(limit)),
    };
    let before_zeros = length_before_zeros(path, limit)?;
    let mut bytes = Vec::new();
    let mut start = 0;
    while start < before_zeros {
        let is_whole = next_game(&mut reader, &mut bytes).map_err(cannot("read", path))?;
        let end = start + bytes.len() as u64;
        let is_last = !is_whole || end >= before_zeros;
        match ScoredGame::from_bytes(&bytes) {
            Ok(game) if !is_last || end == limit => visit(&bytes, game)?,
            Err(error) if !is_last => return Err(unreadable(path, "viriformat", start, &error)),
            // What is left of a torn game must be sound, or it is something else.
            _ => {
                bytes.truncate((before_zeros - start) as usize);
                return match ScoredGame::from_bytes(&bytes) {
                    Ok(_) | Err(FormatError::CutShort) => Ok(()),
                    Err(error) => Err(unreadable(path, "viriformat", start, &error)),
                };
            }
        }
        start = end;
    }
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;
    use darkswitch::chess::viriformat::pack;
    use darkswitch::chess::{Rng, Variant};

    fn scratch(name: &str) -> PathBuf {
        std::env::temp_dir().join(format!("darkswitch-{}-{name}", std::process::id()))
    }

    fn random_game(seed: u64) -> Vec<u8> {
        let mut rng = Rng::new(seed);
        let start = Position::start(Variant::Chess);
        let mut position = start;
        let ply = |_| {
            let mv = rng.pick(&position.legal_moves())?;
            position.make(mv);
            Some((mv, Score(-7)))
        };
        ScoredGame { start, plies: (0..12).map_while(ply).collect(), winner: None }.to_bytes()
    }

    fn games_in(path: &Path, bytes: &[u8]) -> Result<Vec<Vec<u8>>, String> {
        std::fs::write(path, bytes).unwrap();
        let mut games = Vec::new();
        let read = DataFile::find(&[path]).and_then(|files| {
            read_games(path, files[0].bytes, |bytes, _| {
                games.push(bytes.to_vec());
                Ok(())
            })
        });
        std::fs::remove_file(path).unwrap();
        read.map(|()| games)
    }

    #[test]
    fn a_game_that_zeros_have_shortened_is_left_out() {
        let games = [1, 2, 3].map(random_game);
        let whole = games.concat();
        let path = scratch("shortened.vf");
        assert_eq!(games_in(&path, &whole).unwrap(), games);
        for zeros in 2 * PLY_BYTES..2 * games[0].len() {
            let bytes = [&whole[..whole.len() - zeros], &vec![0; zeros]].concat();
            let kept = if zeros < games[0].len() { 2 } else { 1 };
            assert_eq!(games_in(&path, &bytes).unwrap(), games[..kept], "{zeros}");
        }
        for cut in 1..games[0].len() {
            assert_eq!(games_in(&path, &whole[..whole.len() - cut]).unwrap(), games[..2], "{cut}");
        }
    }

    #[test]
    fn a_foreign_or_misnamed_file_is_refused_with_the_formats_that_are_read() {
        let position = pack(&Position::start(Variant::Chess), Score(5), None);
        let text = b"1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 1/2-1/2";
        for (name, bytes, format) in [
            ("a.binpack", [&b"BINPT\x01\0\0"[..], &position, &[0; 9]].concat(), "viriformat"),
            ("positions.bin", position.repeat(9), "viriformat"),
            ("position.bin", position.to_vec(), "viriformat"),
            ("tiny.vf", b"hello".to_vec(), "viriformat"),
            ("zeros.vf", vec![0; 99], "viriformat"),
            ("text.vf", text.to_vec(), "viriformat"),
            ("joined.vf", [&random_game(1)[..], text].concat(), "viriformat"),
            ("games.marlin", random_game(1), "marlinformat"),
        ] {
            let error = games_in(&scratch(name), &bytes).unwrap_err();
            assert!(
                error.contains(&format!(" not {format}")) && error.ends_with(FORMATS),
                "{error}"
            );
        }
    }

    #[test]
    fn static_scores_keep_their_order_and_damage_is_placed() {
        let (start, count) = (Position::start(Variant::Chess), CHUNK_BYTES as usize / 10);
        let scores = Vec::from_iter((0..count).map(|index| Score(index as i32 % 30_000)));
        let mut records = Vec::from_iter(scores.iter().map(|&score| pack(&start, score, None)));
        let path = scratch("static.marlin");
        let read = |records: &[[u8; POSITION_BYTES]]| {
            std::fs::write(&path, records.as_flattened()).unwrap();
            let (file, mut seen) = (DataFile::find(&[&path]).unwrap().remove(0), Vec::new());
            let keep = |_: &Position, score| {
                seen.push(score);
                Ok(())
            };
            file.read_static_scores(0..file.whole_static_bytes()?, keep).map(|()| seen)
        };
        assert!(read(&records).unwrap() == scores);
        let mut zeroed = records.clone();
        zeroed.as_flattened_mut()[(count - 1) * POSITION_BYTES - 9..].fill(0);
        assert!(read(&zeroed).unwrap() == scores[..count - 2]);
        records[count - 2] = [0xff; POSITION_BYTES];
        let error = read(&records).unwrap_err();
        assert!(error.contains(&format!("at byte {}:", (count - 2) * POSITION_BYTES)), "{error}");
        std::fs::remove_file(path).unwrap();
    }
}
