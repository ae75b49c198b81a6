//! `probes.txt`: what each row was seen to do before any game, at each limit.

use std::collections::HashMap;
use std::path::Path;

use super::limit::Limit;
use crate::lab::games::subject::{Finding, Probe};
use crate::lab::store::{Folder, read_lines};

pub const PROBES_FILE: &str = "probes.txt";

/// How the engine itself behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conduct {
    Repeats,
    /// Two of its processes search differently, so no row can be shown to be idle.
    Varies,
    /// What it did before `ucinewgame` changes what it does after.
    KeepsState,
}

const CONDUCTS: [(Conduct, &str); 3] = [
    (Conduct::Repeats, "repeats"),
    (Conduct::Varies, "varies"),
    (Conduct::KeepsState, "keeps state"),
];

/// A line is a limit, a row's name and a finding, with tabs between. One with no name ends a limit's
/// lines, and gives the engine's conduct.
#[derive(Default)]
pub struct Probes {
    findings: HashMap<(String, String), Finding>,
    conducts: HashMap<String, Conduct>,
    /// The length of the file's whole lines.
    length: u64,
}

impl Probes {
    pub fn read(folder: &Path) -> Result<Self, String> {
        let mut probes = Self::default();
        probes.length = read_lines(&folder.join(PROBES_FILE), |line| {
            probes.add(line.text).ok_or("it is not a probe's result".into())
        })?;
        Ok(probes)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        let [limit, name, words] = Vec::from_iter(line.splitn(3, '\t')).try_into().ok()?;
        if name.is_empty() {
            self.conducts
                .insert(limit.into(), CONDUCTS.iter().find(|(_, known)| *known == words)?.0);
        } else {
            self.findings.insert((limit.into(), name.into()), Finding::parse(words)?);
        }
        Some(())
    }

    pub fn finding(&self, limit: Limit, row: &str) -> &Finding {
        self.findings.get(&(limit.word(), row.to_owned())).unwrap_or(&Finding::Acts)
    }

    /// `None` if this limit has not been probed.
    pub fn conduct(&self, limit: Limit) -> Option<Conduct> {
        self.conducts.get(&limit.word()).copied()
    }

    /// Stores a probe of the rows with these `names`.
    pub fn store(
        &mut self,
        folder: &Folder,
        limit: Limit,
        names: &[&str],
        probe: Probe,
    ) -> Result<(), String> {
        let conduct = match probe {
            Probe { repeats: false, .. } => Conduct::Varies,
            Probe { keeps_state: true, .. } => Conduct::KeepsState,
            _ => Conduct::Repeats,
        };
        let findings = names.iter().copied().zip(probe.findings.iter().map(Finding::to_string));
        self.append(folder, limit, findings.chain([("", CONDUCTS[conduct as usize].1.to_owned())]))
    }

    pub fn store_fault(
        &mut self,
        folder: &Folder,
        limit: Limit,
        row: &str,
        fault: &str,
    ) -> Result<(), String> {
        self.append(folder, limit, [(row, Finding::Fails(fault.into()).to_string())].into_iter())
    }

    fn append<'a>(
        &mut self,
        folder: &Folder,
        limit: Limit,
        lines: impl Iterator<Item = (&'a str, String)>,
    ) -> Result<(), String> {
        let mut log = folder.log(PROBES_FILE, self.length)?;
        let lines = lines.map(|(name, words)| format!("{}\t{name}\t{words}\n", limit.word()));
        log.append(String::from_iter(lines))?;
        log.sync()?;
        *self = Self::read(folder.path())?;
        Ok(())
    }
}
