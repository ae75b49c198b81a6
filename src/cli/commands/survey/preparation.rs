//! What comes before a survey's games: its engine, its probes and its speeds, or only a forecast.

use std::path::{Path, PathBuf};
use std::time::Duration;

use darkswitch::forge;

use super::plan::SurveyCommand;
use crate::cli::driver::{Output, Result, Session};
use crate::lab::experiments::survey::{
    Care, Limit, PROBES_FILE, Probes, RowRole, SPEEDS_FILE, Speeds, Survey, SurveyPlan, TWIN_FILE,
};
use crate::lab::games::referee::{Limits, PLIES_PER_GAME};
use crate::lab::games::subject::{Finding, Probe, left_out_sentence};
use crate::lab::output::text::{count, duration, shell_word};
use crate::lab::output::{Document, Json, Table, note};
use crate::lab::store::cannot;

impl SurveyCommand {
    /// Sees that the folder has every probe and speed, and returns the engine that takes the rows'
    /// options: the executable itself, or a personality's live twin.
    pub fn prepare(&self, session: &Session, jobs: usize) -> Result<PathBuf> {
        let Survey { subject, variants, .. } = &self.survey;
        let varied = subject.keys(variants.iter().flatten().flat_map(|it| it.varied_keys()));
        let seconds = subject.personality().map_or(Ok(0.0), |_| self.cpu_seconds())?;
        let engine =
            session.context.build_twin(&subject.base.player, &self.build, varied, seconds)?;
        let mut probes = Probes::read(session.folder.path())?;
        // A twin is known to heed its keys, and to forget each game.
        if subject.personality().is_none() {
            self.probe(session, &engine, &mut probes, jobs)?;
        }
        self.time(session, &mut probes)?;
        Ok(engine)
    }

    fn probe(&self, session: &Session, engine: &Path, probes: &mut Probes, jobs: usize) -> Result {
        let Survey { subject, plan, variants, openings, .. } = &self.survey;
        let variants = variants[..plan.played().len()].iter().flatten();
        let (names, changes): (Vec<_>, Vec<_>) =
            variants.map(|variant| (variant.name.as_str(), &variant.overrides)).unzip();
        for &limit in &plan.limits {
            if probes.conduct(limit).is_none() {
                note!("Trying {} at {limit}", count(names.len() as u64, "change"));
                let base = self.survey.entrant(engine, limit)?;
                let probe = Probe::run(&base, subject.rules, openings, &changes, jobs)?;
                probes.store(&session.folder, limit, &names, probe)?;
            }
        }
        Ok(())
    }

    fn time(&self, session: &Session, probes: &mut Probes) -> Result {
        let Survey { subject, plan, variants, .. } = &self.survey;
        let known = Speeds::read(session.folder.path())?;
        let fails = |name| {
            plan.limits
                .iter()
                .all(|&limit| matches!(probes.finding(limit, name), Finding::Fails(_)))
        };
        let rows = plan.rows.iter().zip(variants);
        let rows =
            rows.filter(|(row, _)| plan.log_speed(row, &known).is_none() && !fails(&row.name));
        let untimed = Vec::from_iter(rows.filter_map(|(_, variant)| variant.as_ref()));
        if untimed.is_empty() {
            return Ok(());
        }
        note!("Timing {}; --ignore-speed would skip this", count(untimed.len() as u64, "variant"));
        let all = Vec::from_iter(untimed.into_iter().chain([&subject.base]));
        let players = Vec::from_iter(all.iter().map(|variant| variant.player.clone()));
        let mut entrants = Vec::new();
        for (variant, binary) in all.iter().zip(session.context.build(&players, &self.build)?) {
            entrants
                .push((variant.name.clone(), subject.entrant(variant, binary, Limits::default())?));
        }
        let (_, base) = entrants.pop().expect("the base is last");
        for (row, fault) in Speeds::measure(
            &session.folder,
            &base,
            entrants,
            self.survey.nodes_expected(),
            Care::ToPublish,
        )? {
            for &limit in &plan.limits {
                probes.store_fault(&session.folder, limit, &row, &fault)?;
            }
        }
        Ok(())
    }

    /// Says which options are no rows, and which rows are not as they seemed.
    pub fn announce_findings(&self, folder: &Path) -> Result {
        let plan = &self.survey.plan;
        let probes = Probes::read(folder)?;
        left_out_sentence(&plan.left_out).inspect(|sentence| note!("{sentence}"));
        for &limit in &plan.limits {
            let mut idle = Vec::new();
            for row in plan.played() {
                match probes.finding(limit, &row.name) {
                    Finding::Acts => {}
                    Finding::Idle(_) => idle.push(row.name.as_str()),
                    fault => note!("warning: {} gets no games at {limit}: {fault}", row.name),
                }
            }
            let fate = match limit.is_timed() {
                true => "to a fixed depth, so they can act only through time or speed",
                false => "and get no games there",
            };
            if !idle.is_empty() {
                note!("At {limit}, these rows change no search {fate}: {}", idle.join("; "));
            }
        }
        Ok(())
    }

    /// Ends `--prepare`.
    pub fn leave_prepared(&self, engine: &Path, folder: &Path) -> Result<Output> {
        if self.survey.subject.personality().is_some() {
            forge::install(engine, &folder.join(TWIN_FILE))?;
        }
        self.announce_findings(folder)?;
        let advice = format!(
            "Prepared {}. Add --from {} to the command for each shard.",
            folder.display(),
            shell_word(folder)
        );
        let json = Json::document(1).with("folder", folder.display().to_string());
        Ok(Output::new(Document::of_text(advice), json).partial())
    }

    /// As [`Self::prepare`], from a folder that `--prepare` has made.
    pub fn take_prepared(&self, prepared: &Path, session: &Session) -> Result<PathBuf> {
        let Survey { subject, plan, .. } = &self.survey;
        let name = prepared.display();
        let differences = SurveyPlan::read(prepared)?.differences(plan).join("; ");
        let executable = subject.base.player.executable_path();
        let needed = prepared.join(if executable.is_some() { PROBES_FILE } else { TWIN_FILE });
        if !differences.is_empty() {
            return Err(format!("{name} was prepared for another survey: {differences}").into());
        } else if !needed.is_file() {
            let lack = if executable.is_some() { "probes" } else { "live twin" };
            return Err(format!("{name} has no {lack}; make it with --prepare").into());
        }
        for file in [SPEEDS_FILE, PROBES_FILE] {
            let path = prepared.join(file);
            if path.exists() {
                session.folder.save(file, &std::fs::read(&path).map_err(cannot("read", &path))?)?;
            }
        }
        let engine = executable.unwrap_or(&needed);
        Ok(std::path::absolute(engine).map_err(cannot("find", engine))?)
    }

    /// About how long all the games take on one processor.
    fn cpu_seconds(&self) -> Result<f64> {
        let of_limit = |(limit, pairs): (Limit, f64)| {
            Ok(2.0
                * pairs
                * PLIES_PER_GAME
                * self.survey.subject.seconds_per_move(limit.limits())?)
        };
        self.survey.pairs_expected().map(of_limit).sum()
    }

    /// The rows, and about what their games would cost from nothing.
    pub fn dry_run(&self, jobs: usize) -> Result<Output> {
        let Survey { subject, plan, .. } = &self.survey;
        let games: u64 = self.survey.pairs_expected().map(|(_, pairs)| 2 * pairs as u64).sum();
        let seconds = self.cpu_seconds()? / jobs as f64;
        let why = |role: RowRole| role.why_unmeasured().unwrap_or_default();
        let rows = plan.rows.iter().map(|row| [&row.name, &row.change, why(row.role)]);
        let table = Table::new(["Row", "Kind", "Not played, because"]).text_columns(0..3);
        let mut document = Document::from(table.with_rows(rows));
        document.sentences(left_out_sentence(&plan.left_out)).sentence(format!(
            "{} would play {}{games} games, which take roughly {} with {}.",
            count(plan.played().len() as u64, "row"),
            if self.survey.goal.error.is_some() { "perhaps " } else { "" },
            duration(Duration::from_secs(seconds.ceil() as u64)),
            count(jobs as u64, "job"),
        ));
        let untimed =
            plan.rows.iter().filter(|row| plan.log_speed(row, &Speeds::default()).is_none());
        let untimed = untimed.count() as u64;
        let work = if subject.personality().is_some() { "compiled and timed" } else { "timed" };
        document.sentences(
            (untimed > 0).then(|| format!("{} would be {work} first.", count(untimed, "variant"))),
        );
        let rows = plan.rows.iter().map(|row| {
            let json = Json::object().with("name", &row.name).with("change", &row.change);
            json.with("reason", row.role.why_unmeasured())
        });
        let json =
            Json::document(1).with("games", games).with("estimated_seconds", seconds.round());
        Ok(Output::new(
            document,
            json.with("rows", Json::array(rows)).with("left_out", Json::array(&plan.left_out)),
        ))
    }
}
