//! How far a set of games can be trusted. Every command that prints an Elo takes it from here,
//! together with its warnings.

use super::Tally;
use crate::lab::games::Shard;
use crate::lab::games::stats::{Estimate, MIN_OBSERVATIONS, NoElo};
use crate::lab::output::text::count;
use crate::lab::output::text::tidy;

/// Fewer reused openings than this share leave the error bars as good as unchanged.
const HARMLESS_REUSE: f64 = 0.01;

/// A reason to distrust the figures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// A few words for a row of a table, such as `identical trees`.
    pub kind: &'static str,
    pub sentence: String,
}

/// What the games say of the first player against the second. Repeated games count once.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// The error prints as a few words to stand in the figure's place.
    pub elo: Result<Estimate, NoElo>,
    /// Whether there are so few games that the error bar is rough.
    pub is_small: bool,
    /// Whoever shows the Elo shows these too.
    pub warnings: Vec<Warning>,
}

impl Evidence {
    /// Whether the games show, with 95% confidence, that one player is the stronger.
    pub fn is_significant(&self) -> bool {
        !self.is_small && self.elo.is_ok_and(|elo| elo.low > 0.0 || elo.high < 0.0)
    }
}

fn warning(kind: &'static str, sentence: String) -> Warning {
    Warning { kind, sentence }
}

fn repeated_games(repeats: u64, games: u64) -> Option<Warning> {
    (repeats > 0).then(|| {
        let sentence = format!(
            "{repeats} of the {games} games repeat earlier ones move for move, and are left out. \
             Use more openings, or other seeds for runs that are merged."
        );
        warning("repeated games", sentence)
    })
}

impl Warning {
    /// For a pool of games in which hardly any player appears twice, as in a survey.
    pub fn of_many_players(games: u64, repeats: u64, forfeits: u64) -> Vec<Self> {
        let forfeited = format!(
            "{} ended by forfeit. Pairs with such a game are not counted.",
            count(forfeits, "game")
        );
        let forfeits = (forfeits > 0).then(|| warning("forfeits", forfeited));
        [repeated_games(repeats, games), forfeits].into_iter().flatten().collect()
    }

    /// Names the shards that are missing from these, which are of one split.
    pub fn of_shards(found: &[Shard]) -> Option<Self> {
        const MAX_LISTED: usize = 20;
        let count = found.first()?.count;
        let mut missing = (1..=count).filter(|&index| found.iter().all(|it| it.index != index));
        let listed: Vec<_> = missing.by_ref().take(MAX_LISTED).map(|it| it.to_string()).collect();
        let more = if missing.next().is_some() { " and more" } else { "" };
        let sentence = format!("Missing from the {count} shards: {}{more}.", listed.join(", "));
        (!listed.is_empty()).then(|| warning("missing shards", sentence))
    }
}

fn few_games(who: &str, size: &str) -> Warning {
    let sentence =
        format!("{who} has only {size}. Below {MIN_OBSERVATIONS}, error bars and LOS mean little.");
    warning("few games", sentence)
}

impl Tally {
    pub fn evidence(&self) -> Evidence {
        let standing = self.standing(0, 1);
        Evidence { elo: standing.elo(), is_small: standing.is_small(), warnings: self.warnings() }
    }

    /// The first player's lead in a few words, for a progress line. That has no room for a small
    /// sample's warning, so it counts wins, draws and losses until the Elo needs none.
    pub fn status(&self) -> String {
        let standing = self.standing(0, 1);
        if self.is_tournament() || standing.observations() == 0 {
            return String::new();
        }
        let [losses, draws, wins] = standing.games.0;
        let mut parts = vec![match standing.elo() {
            Ok(elo) if !standing.is_small() => format!("{elo} Elo"),
            _ => format!("+{wins} ={draws} -{losses}"),
        }];
        parts.extend(self.llr().map(|llr| format!("LLR {:.2}", tidy(llr, 2))));
        let doubts = [self.mirrors(), self.repeated_games(), self.forfeits().next()];
        parts.extend(doubts.into_iter().flatten().map(|warning| warning.kind.to_owned()));
        parts.join(", ")
    }

    pub(super) fn warnings(&self) -> Vec<Warning> {
        let of_the_sample = [
            self.mirrors(),
            self.repeated_games(),
            self.small_sample(),
            self.unmeasured_gap(),
            self.repeated_openings(),
        ];
        let of_files = self.file_warnings.iter().map(|it| warning("files", it.clone()));
        of_the_sample.into_iter().flatten().chain(self.forfeits()).chain(of_files).collect()
    }

    fn mirrors(&self) -> Option<Warning> {
        let (mirrored, pairs) = (self.mirrored, self.pair_count);
        if mirrored < 2 || 2 * mirrored <= pairs {
            return None;
        }
        Some(if self.same_trees == pairs {
            let sentence = format!(
                "The players search identical trees: in all {pairs} pairs both games have the same \
                 moves and node counts. Whatever differs between them has no effect at this limit."
            );
            warning("identical trees", sentence)
        } else {
            let sentence = format!(
                "In {mirrored} of {pairs} pairs both games have the same moves: what differs \
                 between the players seldom or never changes a move at this limit."
            );
            warning("same moves", sentence)
        })
    }

    fn repeated_games(&self) -> Option<Warning> {
        repeated_games(self.repeats(), self.games())
    }

    fn repeated_openings(&self) -> Option<Warning> {
        let counted: u64 = self.standings().map(|(_, standing)| standing.games.games()).sum();
        let share = self.reused_openings() as f64 / counted.max(1) as f64;
        (share >= HARMLESS_REUSE).then(|| {
            let sentence = format!(
                "{:.0}% of the games repeat an opening with the same players and colours, so the \
                 error bars may be too narrow. Use more openings.",
                100.0 * share
            );
            warning("repeated openings", sentence)
        })
    }

    fn small_sample(&self) -> Option<Warning> {
        let totals = (0..self.players().len()).map(|player| (player, self.total(player)));
        let (player, least) = totals.min_by_key(|(_, total)| total.observations())?;
        let size = count(least.observations(), if least.is_paired() { "pair" } else { "game" });
        let who = if self.is_tournament() { &self.players()[player] } else { "The sample" };
        least.is_small().then(|| few_games(who, &size))
    }

    fn unmeasured_gap(&self) -> Option<Warning> {
        self.standings().next()?;
        if self.is_tournament() {
            let unrated = self.ranking().into_iter().filter(|(_, rating)| rating.is_none());
            let names: Vec<&str> = unrated.map(|(player, _)| &*self.players()[player]).collect();
            let sentence = format!(
                "There is no rating for {}. To be rated, a player must both win and lose points \
                 against the rated players.",
                names.join(", ")
            );
            return (!names.is_empty()).then(|| warning("unrated players", sentence));
        }
        let (kind, sentence) = match self.standing(0, 1).elo().err()? {
            NoElo::WonAll | NoElo::LostAll => {
                ("one-sided", "One player scored nothing, so the gap is too wide to measure.")
            }
            NoElo::AllAlike if self.mirrors().is_none() => {
                ("results all alike", "The results do not vary, so they give no error bar.")
            }
            _ => return None,
        };
        Some(warning(kind, sentence.into()))
    }

    fn forfeits(&self) -> impl Iterator<Item = Warning> {
        self.players().iter().zip(&self.profiles).filter_map(|(name, profile)| {
            let losses = profile.endings.iter().map(|(cause, results)| (cause, results.0[0]));
            let forfeits: Vec<_> = losses.filter(|&(why, n)| why.is_forfeit() && n > 0).collect();
            let total = forfeits.iter().map(|(_, number)| number).sum();
            let causes: Vec<_> =
                forfeits.iter().map(|(cause, n)| format!("{}: {n}", cause.name())).collect();
            let (games, causes) = (count(total, "game"), causes.join(", "));
            (total > 0)
                .then(|| warning("forfeits", format!("{name} forfeited {games} ({causes}).")))
        })
    }
}
