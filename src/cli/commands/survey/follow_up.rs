//! The matches that may follow a survey: of single rows, and of all its gains together.

use super::plan::{Confirm, SurveyCommand};
use crate::cli::driver::{Result, Session};
use crate::cli::improvement::{DirectMatch, Published};
use crate::lab::experiments::against_base::AgainstBase;
use crate::lab::experiments::report::{self, Tally};
use crate::lab::experiments::survey::{
    Care, RowRole, Speeds, SurveyReport, direct_folder, improve,
};
use crate::lab::games::process::interrupt;
use crate::lab::games::referee::Limits;
use crate::lab::games::subject::{Parameter, PlayerVariant};
use crate::lab::output::{Cell, Document, Json, Table};

impl SurveyCommand {
    /// Plays the rows that were asked for against the base, and says whether there were any.
    pub fn play_direct(&self, report: &SurveyReport, session: &Session) -> Result<bool> {
        let mut rows = match &self.confirm {
            Confirm::MostSurprising(count) => {
                report.by_surprise().into_iter().take(*count).collect()
            }
            Confirm::Named(rows) => rows.clone(),
        };
        if self.direct.is_some() {
            rows.extend(report.plan.rows_of(&[RowRole::Structural, RowRole::Clock]));
        }
        for &index in rows.iter().take_while(|_| !interrupt::requested()) {
            let row = &report.plan.rows[index];
            let variant = self.survey.variants[index].as_ref().expect("only a control has none");
            let clock = self.direct.filter(|_| row.role == RowRole::Clock);
            let limits = clock.unwrap_or(self.matches.limits);
            let matches = AgainstBase { limits, ..self.matches.clone() };
            self.play_match(&matches, &row.name, variant, session)?;
        }
        Ok(!rows.is_empty())
    }

    /// Writes the changes that gain to a file, and tests them against the base.
    pub fn improve(&self, report: &SurveyReport, session: &Session) -> Result<(Document, Json)> {
        let subject = &self.survey.subject;
        let chosen = improve::chosen(report);
        let name = |row: usize| &report.plan.rows[row].name;
        let change = |&(row, elo): &_| Json::object().with("name", name(row)).with("elo", elo);
        let json = Json::object().with("changes", Json::array(chosen.iter().map(change)));
        let mut document = Document::default();
        if chosen.is_empty() {
            document.sentence("No change is likely enough to gain, so there is nothing to test.");
            return Ok((document, json.with("personality", Json::Null).with("test", Json::Null)));
        }
        let variants = chosen.iter().filter_map(|&(row, _)| self.survey.variants[row].as_ref());
        let overrides = variants.flat_map(|variant| variant.overrides.clone()).collect();
        let improved = subject.knobs.group("improved", overrides)?;
        let published =
            Published::write(subject, &improved, &self.numbers(&improved), "improved", session)?;
        let games = report.games.max(self.matches.games);
        let test = AgainstBase { games, sprt: self.improves, ..self.matches.clone() };
        // More games may choose other changes, which then need a test of their own.
        let tally =
            self.play_match(&test, &format!("improved-{}", improved.hash), &improved, session)?;

        let row = |&(row, elo): &_| [name(row).into(), Cell::figure(format!("{elo:+.0}"), elo)];
        document.table(Table::new(["Kept", "Shrunken Elo"]).with_rows(chosen.iter().map(row)));
        document
            .sentences(published.personality().map(|file| format!("Wrote {file}, and tested it:")));
        published.add_options(&mut document);
        document.append(report::document(&tally).without_csv());
        Ok((document, published.add_to(json).with("test", report::json(&tally))))
    }

    /// The numbers that `improved` changes, as SPSA would go on from them.
    fn numbers(&self, improved: &PlayerVariant) -> Vec<Parameter> {
        let number = |(name, value): &(String, String)| {
            let widest = self.survey.subject.knobs.parameter(name, true).ok()?;
            Some(Parameter { start: value.parse().ok()?, ..widest })
        };
        improved.overrides.iter().filter_map(number).collect()
    }

    /// At a limit on nodes, the variant is charged for its speed if the survey's players are.
    fn play_match(
        &self,
        terms: &AgainstBase,
        name: &str,
        variant: &PlayerVariant,
        session: &Session,
    ) -> Result<Tally> {
        let subject = &self.survey.subject;
        let direct = DirectMatch { subject, variant, terms, build: &self.build };
        let mut log_speed = 0.0;
        if self.survey.plan.charges_speed && terms.limits.nodes.is_some() {
            let binaries = direct.binaries(session)?;
            let base = subject.entrant(&subject.base, &binaries[1], Limits::default())?;
            let own = (name.to_owned(), subject.entrant(variant, &binaries[0], Limits::default())?);
            // A variant that cannot be timed plays at equal nodes, and its forfeits are then named.
            Speeds::measure(&session.folder, &base, vec![own], 0.0, Care::ToPublish)?;
            log_speed =
                Speeds::read(session.folder.path())?.get(name).map_or(0.0, |speed| speed.log);
        }
        direct.play(name, &direct_folder(session.folder.path(), name), log_speed, session)
    }
}
