//! One part of a run that is split among machines.

use std::fmt;
use std::str::FromStr;

const MAX_SHARDS: u64 = 100_000;

/// Part `index` of `count`, from 1. The parts take the tasks of the whole run in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Default for Shard {
    /// The whole run.
    fn default() -> Self {
        Self { index: 1, count: 1 }
    }
}

impl Shard {
    /// How many of the run's `tasks` are this part's.
    pub fn share(self, tasks: u64) -> u64 {
        (tasks + self.count - self.index) / self.count
    }

    /// The number in the whole run of this part's task `own`. Both count from 0.
    pub fn task(self, own: u64) -> u64 {
        own * self.count + self.index - 1
    }

    pub fn has_task(self, task: u64) -> bool {
        task % self.count == self.index - 1
    }

    /// `2of8`, for a folder's name.
    pub fn file_name(self) -> String {
        format!("{}of{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').map(|(i, n)| (i.trim().parse(), n.trim().parse()));
        match numbers {
            Some((Ok(index @ 1..), Ok(count @ ..=MAX_SHARDS))) if index <= count => {
                Ok(Self { index, count })
            }
            _ => Err(format!("expected I/N, with I from 1 to N and N at most {MAX_SHARDS}")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
