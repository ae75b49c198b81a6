//! One game of a run, from its opening to its PGN.

use std::sync::atomic::AtomicBool;
use std::time::SystemTime;

use super::Run;
use super::plan::Fixture;
use super::roster::Roster;
use super::scoresheet::{Conclusion, Scoresheet};
use crate::lab::pgn;

pub struct Finished {
    pub pgn: String,
    pub summary: String,
    pub warnings: Vec<String>,
    /// With the player who gave each.
    pub bad_lines: Vec<(usize, String)>,
}

impl Run {
    pub(super) fn play_game(
        &self,
        roster: &mut Roster,
        fixture: Fixture,
        called_off: &AtomicBool,
    ) -> Result<Finished, String> {
        let started = SystemTime::now();
        let mut sheet = Scoresheet::new(self.openings.get(fixture.opening));
        let conclusion = roster.play(fixture, &mut sheet, called_off)?;
        let (names, number) = (self.names(fixture), fixture.number);
        let (outcome, reason) = (conclusion.outcome(), conclusion.reason());
        let summary = format!("{number} ({}): {outcome} {{{reason}}}", names.join(" vs "));
        let mut warnings = std::mem::take(&mut roster.notes);
        if let Conclusion::Forfeit(side, _) = conclusion {
            warnings.push(format!("{} forfeits game {number}: {reason}", names[side.index()]));
        }
        let bad_line = |side: usize| {
            let (name, line) = (names[side], sheet.bad_lines[side].as_ref()?);
            Some((fixture.players[side], format!("{name} gave the illegal line {line}")))
        };
        let bad_lines = (0..2).filter_map(bad_line).collect();
        let tags = self.tags(fixture, started, sheet.game.moves().len(), &conclusion);
        Ok(Finished { pgn: sheet.into_pgn(&tags, &conclusion), summary, warnings, bad_lines })
    }

    fn tags(
        &self,
        fixture: Fixture,
        started: SystemTime,
        plies: usize,
        conclusion: &Conclusion,
    ) -> Vec<(&'static str, String)> {
        let [white, black] = fixture.players.map(|index| &self.plan.entrants[index]);
        let seconds = started.elapsed().unwrap_or_default().as_secs();
        let duration =
            format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        let mut tags = vec![
            ("Event", "darkswitch match".into()),
            ("Date", pgn::date(started)),
            ("Round", fixture.pair().to_string()),
            ("White", white.name.clone()),
            ("Black", black.name.clone()),
            ("GameDuration", duration),
            ("GameStartTime", pgn::timestamp(started)),
            ("GameEndTime", pgn::timestamp(SystemTime::now())),
            ("PlyCount", plies.to_string()),
            ("Termination", conclusion.termination().into()),
        ];
        match [white.limits.tag(), black.limits.tag()] {
            [white, black] if white == black => tags.push(("TimeControl", white)),
            [white, black] => {
                tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)])
            }
        }
        tags.extend(self.openings.is_chess960().then(|| ("Variant", "Chess960".into())));
        tags.extend([("WhiteHash", white.hash.to_string()), ("BlackHash", black.hash.to_string())]);
        tags.push(("RunId", self.id().into()));
        tags
    }
}
