//! The matches that may follow a survey: of single rows, and of all its gains together.

use darkswitch::personality::Settings;

use super::plan::{Confirm, SurveyCommand};
use crate::cli::driver::{Result, Session};
use crate::lab::experiments::against_base::AgainstBase;
use crate::lab::experiments::report::{self, Tally};
use crate::lab::experiments::survey::{RowRole, Speeds, SurveyReport, direct_folder, improve};
use crate::lab::games::process::interrupt;
use crate::lab::output::{Document, Json, Progress, Table, note};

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
            self.play_match(&matches, &row.name, &variant.settings, session)?;
        }
        Ok(!rows.is_empty())
    }

    /// Writes the changes that gain to a file, and tests that against the base.
    pub fn improve(&self, report: &SurveyReport, session: &Session) -> Result<(Document, Json)> {
        let base = &self.survey.base;
        let chosen = improve::chosen(report);
        let name = |row: usize| &report.plan.rows[row].name;
        let change = |&(row, elo): &_| Json::object().with("name", name(row)).with("elo", elo);
        let json = Json::object().with("changes", Json::array(chosen.iter().map(change)));
        let mut document = Document::default();
        if chosen.is_empty() {
            document.sentence("No change is likely enough to gain, so no file was written.");
            return Ok((document, json.with("personality", Json::Null).with("test", Json::Null)));
        }
        let mut settings = base.settings.clone().named("improved");
        for variant in chosen.iter().filter_map(|&(row, _)| self.survey.variants[row].as_ref()) {
            let key = variant.overrides[0].0;
            settings.set(key.name, &variant.settings.value(key).to_toml())?;
        }
        let file = base.publish(&session.folder, "improved", &settings, &session.command)?;
        let file = file.display().to_string();
        let games = report.games.max(self.matches.games);
        let test = AgainstBase { games, sprt: self.improves, ..self.matches.clone() };
        // More games may choose other changes, which then need a test of their own.
        let folder = format!("improved-{}", settings.hash());
        let tally = self.play_match(&test, &folder, &settings, session)?;

        let rows = chosen.iter().map(|&(row, elo)| [name(row).clone(), format!("{elo:+.0}")]);
        document.table(Table::new(["Kept", "Shrunken Elo"]).with_rows(rows));
        document.sentence(format!("Wrote {file}, and tested it:"));
        document.append(report::document(&tally).without_csv());
        Ok((document, json.with("personality", file).with("test", report::json(&tally))))
    }

    /// At a limit on nodes, the variant is charged for its speed if the survey's players are.
    fn play_match(
        &self,
        matches: &AgainstBase,
        name: &str,
        settings: &Settings,
        session: &Session,
    ) -> Result<Tally> {
        let base = &self.survey.base;
        let players = [base.variant(settings.clone()), base.player()];
        let binaries = session.context.build(&players, &self.build)?;
        let mut log_speed = 0.0;
        if self.survey.plan.charges_speed && matches.limits.nodes.is_some() {
            let variant = vec![(name.to_owned(), binaries[0].clone())];
            let speeds = Speeds::measure(&session.folder, &binaries[1], variant, 0.0)?;
            log_speed = speeds.get(name).expect("it has been timed").log;
        }
        let run = matches.prepare(base, settings, [&binaries[0], &binaries[1]], log_speed)?;
        note!("Playing {name} against {}", base.settings.name());
        let mut progress = Progress::new("games", run.games().filter(|_| matches.sprt.is_none()));
        let folder = direct_folder(session.folder.path(), name);
        Ok(matches.play(run, name, &folder, session.jobs.count(), &mut progress)?)
    }
}
