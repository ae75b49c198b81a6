//! The rounds that a cycle has finished: a line of `rounds.txt` for each, and their table.

use std::fmt;
use std::path::Path;

use crate::cli::driver::Output;
use crate::lab::games::stats::{Counts, Pentanomial};
use crate::lab::output::{Cell, Document, Json, Table};

pub const JOURNAL_FILE: &str = "rounds.txt";

#[derive(Debug, PartialEq)]
pub struct Round {
    pub number: u64,
    /// How many it was trained on.
    pub positions: u64,
    pub held_out_loss: f64,
    /// The candidate's results. A network that is not new has none.
    pub pairs: Pentanomial,
    pub has_won: bool,
    /// The candidate's hash, and its file within the cycle's folder.
    pub hash: String,
    pub file: String,
}

impl fmt::Display for Round {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { number, positions, held_out_loss, pairs, has_won, hash, file } = self;
        let pairs = pairs.0.map(|count| count.to_string()).join(",");
        write!(f, "{number} {positions} {held_out_loss} {pairs} {has_won} {hash} {file}")
    }
}

impl Round {
    pub fn parse(line: &str) -> Option<Self> {
        let [number, positions, loss, pairs, has_won, hash, file] =
            Vec::from_iter(line.split(' ')).try_into().ok()?;
        let pairs: Vec<u64> =
            pairs.split(',').map(|count| count.parse().ok()).collect::<Option<_>>()?;
        Some(Self {
            number: number.parse().ok()?,
            positions: positions.parse().ok()?,
            held_out_loss: loss.parse().ok()?,
            pairs: Counts(pairs.try_into().ok()?),
            has_won: has_won.parse().ok()?,
            hash: hash.to_owned(),
            file: file.to_owned(),
        })
    }

    pub fn verdict(&self) -> &'static str {
        match (self.has_won, self.pairs.games()) {
            (true, _) => "won",
            (false, 0) => "no new network",
            (false, _) => "lost",
        }
    }

    fn cells(&self) -> [Cell; 6] {
        let elo = match self.pairs.elo() {
            _ if self.pairs.games() == 0 => Cell::no_figure("n/a"),
            Ok(estimate) => Cell::estimate(estimate, estimate.elo, estimate.error),
            Err(why) => Cell::no_figure(&why.to_string()),
        };
        [
            self.number.to_string().into(),
            self.positions.to_string().into(),
            format!("{:.6}", self.held_out_loss).into(),
            self.pairs.games().to_string().into(),
            elo,
            self.verdict().into(),
        ]
    }

    fn json(&self, folder: &Path) -> Json {
        let estimate = self.pairs.elo().ok();
        Json::object()
            .with("round", self.number)
            .with("positions", self.positions)
            .with("loss", self.held_out_loss)
            .with("games", self.pairs.games())
            .with("elo", estimate.map(|estimate| estimate.elo))
            .with("elo_error", estimate.map(|estimate| estimate.error))
            .with("won", self.has_won)
            .with("personality", folder.join(&self.file).display().to_string())
    }
}

/// `best` is the file of the last winner.
pub fn output(rounds: &[Round], folder: &Path, best: Option<&Path>) -> Output {
    let table = Table::new(["Round", "Positions", "Held-out loss", "Games", "Elo", "Result"]);
    let best = best.map(|path| path.display().to_string());
    let mut document = Document::default();
    document.table(table.with_rows(rounds.iter().map(Round::cells)).text_columns([5]));
    document.sentence(match &best {
        Some(file) => {
            format!("Each Elo is against the best before that round. The best now is {file}.")
        }
        None => "No network has beaten the player yet.".to_owned(),
    });
    let rounds = Json::array(rounds.iter().map(|round| round.json(folder)));
    Output::new(document, Json::document(1).with("rounds", rounds).with("best", best))
}
