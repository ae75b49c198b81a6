//! One game of a run, from its opening to its PGN.

use std::time::SystemTime;

use darkswitch::chess::Rng;

use super::Run;
use super::plan::Fixture;
use crate::lab::games::pgn;
use crate::lab::games::pool::{Entrant, Side, Worker};
use crate::lab::games::referee::Conclusion;

type PlayerTag = ([&'static str; 2], fn(&Entrant) -> String);

/// All that decides how a player plays, so that a game taken out of its folder still says it.
const PLAYER_TAGS: [PlayerTag; 8] = [
    (["WhiteHash", "BlackHash"], |it| it.hash.to_string()),
    (["WhiteSource", "BlackSource"], |it| it.source.iter().map(ToString::to_string).collect()),
    (["WhiteCommit", "BlackCommit"], |it| {
        let commit =
            |(id, dirty): &(String, bool)| format!("{id}{}", if *dirty { "-dirty" } else { "" });
        it.commit.iter().map(commit).collect()
    }),
    (["WhiteBench", "BlackBench"], |it| it.bench.iter().map(u64::to_string).collect()),
    (["WhiteLimits", "BlackLimits"], |it| it.limits.to_string()),
    (["WhiteOptions", "BlackOptions"], |it| {
        let options = it.sorted_options().map(|(name, value)| format!("{name}={value}"));
        options.collect::<Vec<_>>().join("; ")
    }),
    (["WhiteArguments", "BlackArguments"], |it| it.arguments.join(" ")),
    (["WhiteDirectory", "BlackDirectory"], |it| {
        it.directory.iter().map(|path| path.display().to_string()).collect()
    }),
];

pub struct Finished {
    pub pgn: String,
    pub summary: String,
    pub forfeit: Option<String>,
}

impl Run {
    pub(super) fn play_game(
        &self,
        worker: &mut Worker,
        fixture: Fixture,
    ) -> Result<Finished, String> {
        let (plan, started) = (&self.plan, SystemTime::now());
        let side =
            |entrant: usize| Side { entrant, limits: plan.entrants[entrant].limits, options: &[] };
        let luck = Rng::stream(plan.seed, fixture.pair()).next_u64();
        let opening = self.openings.get(fixture.opening);
        let (sheet, conclusion) =
            worker.play(&plan.referee, fixture.players.map(side), opening, luck)?;
        let (names, number) = (self.names(fixture), fixture.number);
        let (outcome, reason) = (conclusion.outcome(), conclusion.reason());
        let summary = format!("{number} ({}): {outcome} {{{reason}}}", names.join(" vs "));
        let forfeit = conclusion.forfeit_warning(names, number);
        let tags = self.tags(fixture, started, sheet.game.moves().len(), &conclusion);
        Ok(Finished { pgn: sheet.into_pgn(&tags, &conclusion), summary, forfeit })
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
        let of_players = PLAYER_TAGS
            .iter()
            .flat_map(|&(names, value)| names.into_iter().zip([white, black].map(value)));
        let book = self.plan.book.as_ref().map(|_| self.openings.name().to_owned());
        let of_run = [("Book", book.unwrap_or_default()), ("Referee", self.plan.referee.rules())];
        tags.extend(of_players.chain(of_run).filter(|(_, value)| !value.is_empty()));
        tags.push(("RunId", self.id().into()));
        tags
    }
}
