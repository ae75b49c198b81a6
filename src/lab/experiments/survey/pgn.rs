//! A survey's games as PGN, for a user who wants to keep them.

use std::time::SystemTime;

use super::model::RowIndex;
use super::plan::SurveyPlan;
use crate::lab::games::pgn;
use crate::lab::games::referee::{Conclusion, GameRecord, Limits, Referee};

/// One side of a pair.
#[derive(Clone, Copy)]
pub struct Seat<'a> {
    pub rows: &'a [RowIndex],
    pub limits: Limits,
}

/// Both games of the pair with this `number`, counted from 0. The first seat is White in the first.
pub fn pair(
    plan: &SurveyPlan,
    number: u64,
    seats: [Seat; 2],
    games: Vec<(GameRecord, Conclusion)>,
) -> String {
    let game = |(order, (record, conclusion)): ([usize; 2], (GameRecord, Conclusion))| {
        let mut tags = vec![
            ("Event", "darkswitch survey".to_owned()),
            ("Date", pgn::date(SystemTime::now())),
            ("Round", (number + 1).to_string()),
            ("PlyCount", record.game.moves().len().to_string()),
            ("Termination", conclusion.termination().into()),
            ("TimeControl", seats[0].limits.tag()),
            ("Referee", Referee::adjudicating().rules()),
            ("Seed", plan.seed.to_string()),
        ];
        let colours =
            [["White", "WhiteChanges", "WhiteLimits"], ["Black", "BlackChanges", "BlackLimits"]];
        for (names, side) in colours.into_iter().zip(order) {
            let Seat { rows, limits } = seats[side];
            let changes =
                Vec::from_iter(rows.iter().map(|&row| plan.rows[usize::from(row)].name.as_str()));
            let values =
                [format!("{}#{}", plan.player, side + 1), changes.join("; "), limits.to_string()];
            tags.extend(names.into_iter().zip(values));
        }
        record.into_pgn(&tags, &conclusion)
    };
    [[0, 1], [1, 0]].into_iter().zip(games).map(game).collect()
}
