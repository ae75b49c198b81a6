//! The matches that may follow a survey: of single rows, and of all its gains together.

use std::path::PathBuf;

use darkswitch::personality::Settings;

use super::plan::{Confirm, Request};
use crate::cli::driver::{Result, Session};
use crate::lab::experiments::report::{self, Tally};
use crate::lab::experiments::survey::direct::{self, Contestant, Terms};
use crate::lab::experiments::survey::{Findings, Role, improve, speeds};
use crate::lab::experiments::tournament::Event;
use crate::lab::games::process::interrupt;
use crate::lab::games::referee::Limits;
use crate::lab::output::Json;
use crate::lab::output::Table;
use crate::lab::output::{Document, Progress, note};

/// Plays the rows that were asked for against the base, and says whether there were any.
pub fn play_direct(request: &Request, findings: &Findings, session: &Session) -> Result<bool> {
    let mut rows = match &request.confirm {
        Confirm::MostSurprising(count) => findings.by_surprise().into_iter().take(*count).collect(),
        Confirm::Named(rows) => rows.clone(),
    };
    if request.direct.is_some() {
        rows.extend(findings.rows_of(Role::Structural).chain(findings.rows_of(Role::Clock)));
    }
    for &index in rows.iter().take_while(|_| !interrupt::requested()) {
        let (row, variant) = (&findings.plan.rows[index], request.variants[index].as_ref());
        let clock = request.direct.filter(|_| row.role == Role::Clock);
        let duel = Duel { request, findings, name: &row.name, clock, terms: &request.terms };
        duel.play(&variant.expect("only checks have no variant").settings, session)?;
    }
    Ok(!rows.is_empty())
}

/// A match against the base, on a clock or else at the survey's greatest limit.
struct Duel<'a> {
    request: &'a Request,
    findings: &'a Findings,
    name: &'a str,
    clock: Option<Limits>,
    terms: &'a Terms,
}

impl Duel<'_> {
    fn play(&self, settings: &Settings, session: &Session) -> Result<Tally> {
        let Self { request, findings, name, clock, terms } = *self;
        let base = &request.base.settings;
        let players = [request.base.variant(settings.clone()), request.base.player()];
        let binaries = session.context.build(&players, &request.build)?;
        let charges = findings.plan.charges_speed && clock.is_none();
        let speed = if charges {
            speeds::of(&session.folder, name, &binaries[1], &binaries[0])?
        } else {
            0.0
        };
        let side = |player, binary, speed| {
            let nodes = Some(speeds::charged(findings.main().nodes, speed));
            let limits = clock.unwrap_or(Limits { nodes, ..Limits::default() });
            Contestant { player, binary, limits }
        };
        let sides = [side(&players[0], &binaries[0], speed), side(&players[1], &binaries[1], 0.0)];
        let mut run = direct::prepare(sides, terms)?;
        note!("Playing {name} against {}", base.name());
        let mut bar = Progress::new("games", run.games().filter(|_| terms.sprt.is_none()));
        Ok(run.play(
            &direct::folder(session.folder.path(), name),
            session.jobs.count(),
            &mut |tally, event| {
                if let Event::Warning(warning) = event {
                    bar.warn([warning]);
                }
                bar.update(tally.games(), &tally.status());
            },
        )?)
    }
}

pub struct Improvement {
    /// Each row's name and its shrunken Elo.
    changes: Vec<(String, f64)>,
    /// The file and its test, unless no change gains.
    result: Option<(PathBuf, Tally)>,
}

pub fn improve(request: &Request, findings: &Findings, session: &Session) -> Result<Improvement> {
    let (chosen, rows) = (improve::chosen(findings), &findings.plan.rows);
    let changes = chosen.iter().map(|&(row, elo)| (rows[row].name.clone(), elo)).collect();
    if chosen.is_empty() {
        return Ok(Improvement { changes, result: None });
    }
    let variants = chosen.iter().filter_map(|&(row, _)| request.variants[row].as_ref());
    let mut settings = request.base.settings.clone().named("improved");
    for variant in variants {
        let key = variant.overrides[0].0;
        settings.set(key.name, &variant.settings.value(key).to_toml())?;
    }
    let file = request.base.publish(&session.folder, "improved", &settings, &session.command)?;
    // More games may choose other changes, which then need a test of their own.
    let name = format!("improved-{}", settings.hash());
    let (games, sprt) = (findings.games.max(request.terms.games), Some(request.sprt));
    let terms = Terms { games, sprt, book: request.terms.book.clone(), ..request.terms };
    let duel = Duel { request, findings, name: &name, clock: None, terms: &terms };
    Ok(Improvement { changes, result: Some((file, duel.play(&settings, session)?)) })
}

impl Improvement {
    pub fn document(&self) -> Document {
        let mut document = Document::default();
        let Some((file, tally)) = &self.result else {
            document.sentence("No change is likely enough to gain, so no file was written.");
            return document;
        };
        let rows = self.changes.iter().map(|(name, elo)| [name.clone(), format!("{elo:+.0}")]);
        document.table(Table::new(["Kept", "Shrunken Elo"]).with_rows(rows));
        document.sentence(format!("Wrote {}, and tested it:", file.display()));
        document.append(report::document(tally).without_csv());
        document
    }

    pub fn json(&self) -> Json {
        let change =
            |(name, elo): &(String, f64)| Json::object().with("name", name).with("elo", *elo);
        Json::object()
            .with("changes", Json::array(self.changes.iter().map(change)))
            .with("personality", self.result.as_ref().map(|(file, _)| file.display().to_string()))
            .with("test", self.result.as_ref().map(|(_, tally)| report::json(tally)))
    }
}
