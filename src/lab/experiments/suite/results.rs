//! All that `suite` prints, as a document and as JSON.

use super::differences::{self, Difference};
use super::{Entry, Problem, SuitePlan, render};
use crate::lab::output::{Document, Json};

/// So many are listed unasked, if some positions have no answer.
const USUAL_DIFFERENCES: usize = 10;

/// What to show, beyond the searches themselves.
pub struct Listing {
    pub file: String,
    /// As the command line spells them.
    pub players: Vec<String>,
    pub skipped: Vec<String>,
    pub has_positions: bool,
    pub differences: Option<usize>,
}

pub struct Results<'a> {
    plan: &'a SuitePlan,
    listing: &'a Listing,
    entries: &'a [Entry],
    /// `None` unless they are wanted.
    differences: Option<Vec<Difference<'a>>>,
    /// The `explain` command for each difference, or none if a player is an executable.
    commands: Vec<String>,
}

impl<'a> Results<'a> {
    pub fn new(plan: &'a SuitePlan, listing: &'a Listing, entries: &'a [Entry]) -> Self {
        let problems = plan.taken();
        let lacks_answers = !problems.iter().all(Problem::has_answer);
        let count = listing.differences.or(lacks_answers.then_some(USUAL_DIFFERENCES));
        let differences = count
            .zip(entries.as_array())
            .map(|(count, pair)| differences::greatest(problems, pair, count));
        let can_explain = plan.entrants.iter().all(|entrant| entrant.source.is_some());
        let explained = differences.iter().flatten().filter(|_| can_explain);
        let commands =
            explained.map(|difference| difference.command(&listing.players, &plan.go)).collect();
        Self { plan, listing, entries, differences, commands }
    }

    /// CSV gets the positions if they are listed, and else the totals.
    pub fn document(&self) -> Document {
        let Self { plan, listing, entries, .. } = *self;
        let problems = plan.taken();
        let skipped = match listing.skipped.len() {
            0 => String::new(),
            count => format!(" ({count} skipped)"),
        };
        let mut document = Document::default();
        document.heading(format!(
            "{}: {} positions{skipped}, {}",
            listing.file,
            problems.len(),
            plan.limits()
        ));
        if listing.has_positions {
            document.main_table(render::positions(problems, entries));
        } else {
            document.csv_table(render::totals(entries));
        }
        for (entry, table) in
            entries.iter().filter_map(|entry| Some((entry, render::by_depth(entry)?)))
        {
            document.heading(format!("{} by depth", entry.name)).table(table);
        }
        document.sentences(entries.iter().flat_map(|entry| render::remarks(problems, entry)));
        document.table(render::totals(entries));
        match self.differences.as_deref() {
            None => {}
            Some([]) => _ = document.sentence("The players agree on every move and score."),
            Some(differences) => {
                document.heading("The positions on which the players differ most");
                document
                    .table(render::differences(differences, entries))
                    .code(self.commands.join("\n"));
            }
        }
        document
    }

    pub fn json(&self) -> Json {
        let Self { plan, listing, entries, .. } = *self;
        let players = plan.entrants.iter().zip(entries).map(|(entrant, entry)| {
            let hash = entrant.source.map(|_| entrant.hash.to_string());
            render::json(
                Json::object().with("name", &entrant.name).with("hash", hash),
                plan.taken(),
                entry,
            )
        });
        let difference = |(index, Difference { problem, gap, .. }): (usize, &Difference)| {
            let position =
                Json::object().with("id", &problem.id).with("fen", problem.position.fen());
            position.with("gap", *gap).with("explain", self.commands.get(index))
        };
        let differences =
            self.differences.as_ref().map(|all| all.iter().enumerate().map(difference));
        let movetime = plan.go.movetime.map(|time| time.as_millis() as u64);
        let limits = Json::object().with("depth", plan.go.depth).with("nodes", plan.go.nodes);
        Json::document(1)
            .with("suite", &listing.file)
            .with("positions", plan.taken().len())
            .with("skipped", Json::array(&listing.skipped))
            .with("limits", limits.with("movetime", movetime))
            .with("players", Json::array(players))
            .with("differences", differences.map(Json::array))
    }
}
