//! Which rows make their players forfeit. A player has many rows, of which most are innocent.

use super::{Layout, Pairs, Players, RowIndex};

const MIN_FORFEITS: usize = 3;
/// Twice the log-likelihood ratio at which a row is blamed. Chance gives this about once in 20,000 rows.
const MIN_EVIDENCE: f64 = 15.0;

/// A pair with a forfeit.
#[derive(Clone)]
pub struct Forfeit {
    pub players: Players,
    /// Whether each player forfeited.
    pub by: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culprit {
    pub row: usize,
    /// The pairs in which a player with the row forfeited, and all that such players were in.
    pub forfeits: usize,
    pub pairs: usize,
}

/// Blames the row whose players forfeit most clearly more often than the others, leaves those
/// players out, and looks again.
pub fn culprits(layout: &Layout, sound: &Pairs, forfeited: &[Forfeit]) -> Vec<Culprit> {
    let mut found: Vec<Culprit> = Vec::new();
    while forfeited.len() >= MIN_FORFEITS {
        let sound = sound.every(1).flat_map(|pair| pair.players.map(|rows| (rows, false)));
        let others =
            forfeited.iter().flat_map(|pair| pair.players.iter().map(Vec::as_slice).zip(pair.by));
        let is_explained = |rows: &[RowIndex]| {
            found.iter().any(|culprit| rows.contains(&(culprit.row as RowIndex)))
        };
        let mut tallies = Vec::from_iter((0..layout.rows.len()).map(|row| Culprit {
            row,
            forfeits: 0,
            pairs: 0,
        }));
        let mut all = [0; 2];
        for (rows, has_forfeited) in sound.chain(others).filter(|(rows, _)| !is_explained(rows)) {
            all = [all[0] + usize::from(has_forfeited), all[1] + 1];
            for &row in rows {
                tallies[usize::from(row)].forfeits += usize::from(has_forfeited);
                tallies[usize::from(row)].pairs += 1;
            }
        }
        tallies.retain(|tally| {
            tally.forfeits >= MIN_FORFEITS && layout.rows[tally.row].family.is_some()
        });
        let scored = tallies.into_iter().map(|tally| (evidence(tally, all), tally));
        match scored.max_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((evidence, culprit)) if evidence >= MIN_EVIDENCE => found.push(culprit),
            _ => break,
        }
    }
    found
}

/// The G-test of whether players with the row forfeit more often than those without.
fn evidence(
    Culprit { forfeits, pairs, .. }: Culprit,
    [all_forfeits, all_players]: [usize; 2],
) -> f64 {
    let likelihood = |forfeits: usize, players: usize| {
        let term = |count: usize| {
            if count == 0 { 0.0 } else { count as f64 * (count as f64 / players as f64).ln() }
        };
        term(forfeits) + term(players - forfeits)
    };
    let apart =
        likelihood(forfeits, pairs) + likelihood(all_forfeits - forfeits, all_players - pairs);
    let is_more = forfeits * all_players > all_forfeits * pairs;
    if is_more { 2.0 * (apart - likelihood(all_forfeits, all_players)) } else { 0.0 }
}
