//! The record of timings from which a run resumes: one line for each pass of a variant.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use darkswitch::personality::Fingerprint;

use super::workload::Pass;

const FILE: &str = "timings.txt";
const HEADING: &str = "darkswitch ablation format ";
const FORMAT: &str = "1";
const MAX_BYTES: u64 = 256 << 20;

/// A variant's pass, and the time of each leg of the base that took turns with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub pass: Pass,
    pub base_seconds: Vec<f64>,
}

/// Samples are filed under all that they depend on, so those of another run are never mixed in.
pub struct Ledger {
    path: PathBuf,
    file: File,
    samples: HashMap<u64, Vec<Sample>>,
}

impl Ledger {
    /// Creates or reopens the ledger of a folder, and locks it.
    pub fn open(folder: &Path) -> Result<Self, String> {
        let path = folder.join(FILE);
        let opened = fs::create_dir_all(folder).and_then(|()| Self::read(path.clone()));
        opened.map_err(|error| format!("cannot use {}: {error}", path.display()))
    }

    fn read(path: PathBuf) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(&path)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                io::Error::other("another run is using it; --out chooses another folder")
            }
            TryLockError::Error(error) => error,
        })?;
        if file.metadata()?.len() > MAX_BYTES {
            return Err(io::Error::other(format!("it is over {} MiB", MAX_BYTES >> 20)));
        }
        let mut text = String::new();
        if file.read_to_string(&mut text)? == 0 {
            text = format!("{HEADING}{FORMAT}\n");
            file.write_all(text.as_bytes())?;
        }
        // A last line without its end was torn by an interruption.
        let whole = text.rfind('\n').map_or(0, |end| end + 1);
        let samples = parse(&text[..whole]).map_err(io::Error::other)?;
        if whole < text.len() {
            file.set_len(whole as u64)?;
        }
        Ok(Self { path, file, samples })
    }

    pub fn samples(&self, id: Fingerprint) -> &[Sample] {
        self.samples.get(&id.0).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, id: Fingerprint, sample: Sample) -> Result<(), String> {
        let Pass { nodes, seconds, signature, solved, capped } = &sample.pass;
        let legs = nodes.iter().zip(seconds).zip(&sample.base_seconds);
        let legs: Vec<_> =
            legs.map(|((nodes, own), base)| format!("{nodes}:{own}:{base}")).collect();
        let line = format!("{id} {signature} {solved} {capped} {}\n", legs.join(" "));
        self.samples.entry(id.0).or_default().push(sample);
        let written = self.file.write_all(line.as_bytes());
        written.map_err(|error| format!("cannot write {}: {error}", self.path.display()))
    }
}

fn parse(text: &str) -> Result<HashMap<u64, Vec<Sample>>, String> {
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    match lines.next().and_then(|line| line.trim_end().strip_prefix(HEADING)) {
        Some(FORMAT) => {}
        Some(_) => return Err(format!("its format is not {FORMAT}; a newer darkswitch wrote it")),
        None => return Err("it is not a record of `darkswitch ablate`".into()),
    }
    let mut samples: HashMap<u64, Vec<Sample>> = HashMap::new();
    for (line, number) in lines.zip(2..).filter(|(line, _)| !line.trim().is_empty()) {
        let (id, sample) = parse_line(line).ok_or_else(|| format!("line {number} is damaged"))?;
        samples.entry(id).or_default().push(sample);
    }
    Ok(samples)
}

fn parse_line(line: &str) -> Option<(u64, Sample)> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let ([id, signature, solved, capped], legs @ [_, ..]) = words.split_first_chunk()? else {
        return None;
    };
    let hexadecimal = |text| u64::from_str_radix(text, 16).ok();
    let seconds = |text: &str| text.parse().ok().filter(|time| (0.0..1e9).contains(time));
    let (signature, solved) = (Fingerprint(hexadecimal(signature)?), solved.parse().ok()?);
    let mut pass = Pass { signature, solved, capped: capped.parse().ok()?, ..Pass::EMPTY };
    let mut base_seconds = Vec::new();
    for leg in legs {
        let [nodes, own, base] = leg.split(':').collect::<Vec<_>>()[..] else { return None };
        pass.nodes.push(nodes.parse().ok()?);
        pass.seconds.push(seconds(own)?);
        base_seconds.push(seconds(base)?);
    }
    pass.nodes.iter().try_fold(0u64, |total, &count| total.checked_add(count))?;
    Some((hexadecimal(id)?, Sample { pass, base_seconds }))
}
