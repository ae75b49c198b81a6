//! The timings of an ablation, in its run folder: one line for each pass of a variant.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use darkswitch::personality::Fingerprint;

use super::workload::Pass;
use crate::lab::games::speedtest::{Ratio, Ratios, Timing};
use crate::lab::store::{Folder, Kind, Line, Log, read_lines};

const HEADING: &str = "darkswitch ablation format ";
const FORMAT: &str = "1";

/// A variant's pass, and the time of each chunk of the base that took turns with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub pass: Pass,
    pub base_seconds: Vec<f64>,
}

/// A variant's figures over the base's, with the times of each chunk added up over the samples.
pub fn pooled(samples: &[Sample], base: &Pass) -> Ratios {
    let timing = |pass: &Pass, seconds: fn(&Sample) -> &[f64]| {
        let total = |chunk| samples.iter().filter_map(|sample| seconds(sample).get(chunk)).sum();
        let nodes = pass.timing.nodes.clone();
        Timing { seconds: (0..nodes.len()).map(total).collect(), nodes }
    };
    let own = timing(&samples[0].pass, |sample| &sample.pass.timing.seconds);
    own.over(&timing(base, |sample| &sample.base_seconds))
}

/// As [`pooled`], but a time or a speed is significant only if the earlier and the later samples
/// both show it. One timing in twenty stands out by chance, and more on a busy machine.
pub fn confirmed(samples: &[Sample], base: &Pass) -> Ratios {
    let whole = pooled(samples, base);
    let halves = <[_; 2]>::from(samples.split_at(samples.len() / 2));
    let confirm = |figure: fn(Ratios) -> Ratio| {
        let Ratio { log, error } = figure(whole);
        let agrees = |half: Ratio| !half.is_noise() && half.log * log > 0.0;
        let shows = |half: &&[Sample]| !half.is_empty() && agrees(figure(pooled(half, base)));
        Ratio { log, error: if halves.iter().all(shows) { error } else { error.max(log.abs()) } }
    };
    Ratios { time: confirm(|ratios| ratios.time), speed: confirm(|ratios| ratios.speed), ..whole }
}

type Filed = HashMap<u64, Vec<Sample>>;

/// Each sample is filed under all that it depends on, so those of another run are never mixed in.
pub struct Samples {
    filed: Filed,
    log: Log,
}

impl Samples {
    /// `folder` takes the new samples. Those of the folders `others` are only read.
    pub fn open(folder: &Folder, others: &[PathBuf]) -> Result<Self, String> {
        let mut filed = Filed::new();
        let name = Kind::ABLATION.file;
        let path = folder.path().join(name);
        if !path.metadata().is_ok_and(|file| file.len() > 0) {
            folder.save(name, format!("{HEADING}{FORMAT}\n").as_bytes())?;
        }
        let log = folder.log(name, read(&path, &mut filed)?)?;
        for other in others.iter().map(|other| other.join(name)).filter(|path| path.is_file()) {
            read(&other, &mut filed)?;
        }
        Ok(Self { filed, log })
    }

    pub fn of(&self, id: Fingerprint) -> &[Sample] {
        self.filed.get(&id.0).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, id: Fingerprint, sample: Sample) -> Result<(), String> {
        let Pass { timing, signature, solved, capped } = &sample.pass;
        let chunks = timing.nodes.iter().zip(&timing.seconds).zip(&sample.base_seconds);
        let chunks: Vec<_> =
            chunks.map(|((nodes, own), base)| format!("{nodes}:{own}:{base}")).collect();
        self.log.append(format!("{id} {signature} {solved} {capped} {}\n", chunks.join(" ")))?;
        self.filed.entry(id.0).or_default().push(sample);
        self.log.sync()
    }
}

/// Returns the length of the file's whole lines. A sample that is there already counts once.
fn read(path: &Path, filed: &mut Filed) -> Result<u64, String> {
    let foreign = "it is not a record of `darkswitch ablate`";
    let mut has_heading = false;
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
    let ([id, signature, solved, capped], chunks @ [_, ..]) = words.split_first_chunk()? else {
        return None;
    };
    let hexadecimal = |text| u64::from_str_radix(text, 16).ok();
    let seconds = |text: &str| text.parse().ok().filter(|time| (0.0..1e9).contains(time));
    let mut timing = Timing::default();
    let mut base_seconds = Vec::new();
    for (index, chunk) in chunks.iter().enumerate() {
        let [nodes, own, base] = chunk.split(':').collect::<Vec<_>>()[..] else { return None };
        timing.add(index, nodes.parse().ok()?, seconds(own)?);
        base_seconds.push(seconds(base)?);
    }
    timing.nodes.iter().try_fold(0u64, |total, &count| total.checked_add(count))?;
    let signature = Fingerprint(hexadecimal(signature)?);
    let pass =
        Pass { timing, signature, solved: solved.parse().ok()?, capped: capped.parse().ok()? };
    Some((hexadecimal(id)?, Sample { pass, base_seconds }))
}
