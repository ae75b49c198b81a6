//! The kinds of run, and the files that each keeps in its folder.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    /// The command that makes such a folder.
    pub command: &'static str,
    /// The file that marks such a folder. It holds the identity, except in an ablation, where each
    /// timing carries its own.
    pub file: &'static str,
    /// What else the run writes. A folder that has any of these, and no run, is somebody else's.
    pub(super) contents: &'static [&'static str],
    /// Keys that describe the run, or say how much of it there is, without changing any result.
    pub(super) incidentals: &'static [&'static str],
}

impl Kind {
    pub const MATCH: Self = Self {
        incidentals: &[
            "id",
            "games",
            "total_games",
            "conditions",
            "book",
            "book_hash",
            "settings",
            "commit",
            "dirty",
            "bench",
        ],
        ..Self::new("match", "run.toml", &["games.pgn"])
    };
    pub const ABLATION: Self = Self::new("ablate", "timings.txt", &[]);
    pub const TUNING: Self = Self::new(
        "tune",
        "tune.toml",
        &["journal.txt", "fit.checkpoint", "tuned.toml", "weights.txt"],
    );
    pub const SUITE: Self = Self::new("suite", "suite.toml", &["searches.txt"]);
    pub const SURVEY: Self = Self {
        incidentals: &["nodes", "limits", "left_out"],
        ..Self::new(
            "survey",
            "survey.toml",
            &["pairs.txt", "speeds.txt", "probes.txt", "games.pgn", "direct", "twin", "twin.exe"],
        )
    };
    pub const PROGRESSION: Self = Self {
        incidentals: &["book"],
        ..Self::new("progression", "progression.toml", &["steps.toml", "speeds.txt", "step-1"])
    };
    pub const SELF_PLAY: Self =
        Self::new("selfplay", "selfplay.toml", &["games.vf", "static.marlin", "repeats.txt"]);
    pub const TRAINING: Self = Self::new(
        "train",
        "train.toml",
        &["network.bin", "trained.toml", "train.checkpoint", "sizes.txt", "samples"],
    );
    pub const CYCLE: Self =
        Self::new("cycle", "cycle.toml", &["rounds.txt", "round-1", "best.toml", "network.bin"]);
    pub const QUEUE: Self = Self::new("queue", "queue.toml", &[]);

    const ALL: [Self; 10] = [
        Self::MATCH,
        Self::ABLATION,
        Self::TUNING,
        Self::SUITE,
        Self::SURVEY,
        Self::PROGRESSION,
        Self::SELF_PLAY,
        Self::TRAINING,
        Self::CYCLE,
        Self::QUEUE,
    ];

    const fn new(
        command: &'static str,
        file: &'static str,
        contents: &'static [&'static str],
    ) -> Self {
        Self { command, file, contents, incidentals: &[] }
    }

    /// For reading another of the run's files that has a `format`.
    pub const fn kept_in(self, file: &'static str) -> Self {
        Self { file, ..self }
    }

    /// The kind of run that a folder holds, if any.
    pub fn of(folder: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| folder.join(kind.file).is_file())
    }
}
