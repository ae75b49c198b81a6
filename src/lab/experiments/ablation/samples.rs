//! The timings of an ablation, in its run folder: one line for each pass of a variant.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use darkswitch::personality::Fingerprint;

use super::workload::Pass;
use crate::lab::store::{Folder, Kind, Line, Log, read_lines};

const HEADING: &str = "darkswitch ablation format ";
const FORMAT: &str = "1";

/// A variant's pass, and the time of each leg of the base that took turns with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub pass: Pass,
    pub base_seconds: Vec<f64>,
}

type Filed = HashMap<u64, Vec<Sample>>;

/// Each is filed under all that it depends on, so those of another run are never mixed in.
pub struct Samples {
    filed: Filed,
    log: Log,
}

impl Samples {
    /// `folder` takes the new samples. Those of the folders `others` are only read.
    pub fn open(folder: &Folder, others: &[PathBuf]) -> Result<Self, String> {
        let (mut filed, name) = (Filed::new(), Kind::ABLATION.file);
        let path = folder.path().join(name);
        if !path.metadata().is_ok_and(|file| file.len() > 0) {
            folder.save(name, format!("{HEADING}{FORMAT}\n").as_bytes())?;
        }
        let log = folder.log(name, read(&path, &mut filed)?)?;
        for other in others.iter().map(|other| other.join(name)).filter(|it| it.is_file()) {
            read(&other, &mut filed)?;
        }
        Ok(Self { filed, log })
    }

    pub fn of(&self, id: Fingerprint) -> &[Sample] {
        self.filed.get(&id.0).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, id: Fingerprint, sample: Sample) -> Result<(), String> {
        let Pass { nodes, seconds, signature, solved, capped } = &sample.pass;
        let legs = nodes.iter().zip(seconds).zip(&sample.base_seconds);
        let legs: Vec<_> =
            legs.map(|((nodes, own), base)| format!("{nodes}:{own}:{base}")).collect();
        self.log.append(format!("{id} {signature} {solved} {capped} {}\n", legs.join(" ")))?;
        self.filed.entry(id.0).or_default().push(sample);
        self.log.sync()
    }
}

/// Returns the length of the file's whole lines. A sample that is there already counts once.
fn read(path: &Path, filed: &mut Filed) -> Result<u64, String> {
    let (mut has_heading, foreign) = (false, "it is not a record of `darkswitch ablate`");
    let length = read_lines(path, |Line { text, .. }| {
        if !std::mem::replace(&mut has_heading, true) {
            let is_known = text.strip_prefix(HEADING).ok_or(foreign)? == FORMAT;
            return is_known.then_some(()).ok_or("a newer darkswitch wrote this format".into());
        }
        let (id, sample) = parse(text).ok_or("the line is damaged")?;
        let known = filed.entry(id).or_default();
        known.extend((!known.contains(&sample)).then_some(sample));
        Ok(())
    })?;
    has_heading.then_some(length).ok_or_else(|| format!("{}: {foreign}", path.display()))
}

fn parse(line: &str) -> Option<(u64, Sample)> {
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
