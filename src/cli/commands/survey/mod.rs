//! `darkswitch survey`.

mod follow_up;
mod plan;

use std::path::{Path, PathBuf};

use darkswitch::forge;

use super::ablate::{CHANGES, ONLY, VARY};
use crate::cli::driver::{
    self, Args, Command, Context, Experiment, FORMS, HTML, JOBS, OUT, Output, Result, SVG, Session,
    SourceUse,
};
use crate::cli::flags::{BOOK, CPU, GAMES, SEED, SHARD, SPRT, SPRT_TERMS, TC};
use crate::lab::experiments::survey::speeds::{self, SPEEDS_FILE};
use crate::lab::experiments::survey::{self, Findings, Plan, Survey};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::pool::Entrant;
use crate::lab::games::process::{CHESS960, interrupt};
use crate::lab::games::referee::Limits;
use crate::lab::output::text::{duration, shell_word};
use crate::lab::output::{Document, Json, Progress, note};
use crate::lab::store::{Identity, Kind, cannot, file_name};
use plan::Request;

/// What `--prepare` calls the live twin in its folder.
const TWIN_FILE: &str = if cfg!(windows) { "twin.exe" } else { "twin" };

pub static COMMAND: Command = Command {
    name: "survey",
    summary: "Measure the Elo of many changes from one pool of games",
    operands: "PLAYER",
    operand_count: 1..=1,
    details: "In each pair of games, both sides differ from the player in many switches at once, and a\n\
              regression gives the Elo of each change alone. Each switch is charged for its speed, which is\n\
              measured first on compiled variants. The same command resumes, and a larger --games or a\n\
              smaller --error goes on. docs/measuring.md explains the method.",
    flags: &[&CHANGES, &ONLY, &VARY.help("A row for each of these values"), &plan::PAIR, &plan::NODES, &GAMES.help("Stop after this many games in all (default: 100 a row)"), &plan::ERROR, &plan::IGNORE_SPEED, &BOOK, &SEED, &plan::CONFIRM, &plan::DIRECT, &plan::DIRECT_GAMES, &TC.help("For --direct, the clock on which its switches are tried; a survey's own games go by nodes").default("2+0.02").needs(&["direct"]), &plan::IMPROVE, &SPRT.help("The bounds of that test").default("0,20").needs(&["improve"]), &SPRT_TERMS, &JOBS, &SHARD.excludes(&["error", "confirm", "direct", "improve", "prepare"]), &plan::PREPARE, &plan::FROM, &CPU, &OUT, &HTML, &SVG, &FORMS],
    examples: &[
        "darkswitch survey darkthought --changes off --nodes 2000 --games 2000 --ignore-speed",
        "darkswitch survey flagship --nodes 3000,20000 --error 10 --confirm 3 --html survey.html",
        "darkswitch survey darkthought --vary null_move.reduction=1,3,4 --only killers,history --pair killers,null_move.reduction=3",
        "darkswitch survey mine.toml --changes step --games 20000 --improve",
    ],
    source: SourceUse::Table,
    run: driver::run::<Request>,
};

impl Experiment for Request {
    const KIND: Kind = Kind::SURVEY;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        Self::read(args, context)
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(Some(self.plan.identity()?))
    }

    fn folder_name(&self) -> Result<String> {
        Ok(format!(
            "survey-{}-{}",
            file_name(&self.plan.player),
            self.plan.identity()?.short_hash()
        ))
    }

    fn work(self, session: &Session) -> Result<Output> {
        let survey = Survey {
            plan: &self.plan,
            folder: &session.folder,
            openings: &self.openings,
            options: self.options(),
        };
        let folder = session.folder.path();
        let twin = equip(&self, &survey, session)?;
        if self.only_prepares {
            forge::install(&twin, &folder.join(TWIN_FILE))?;
            let advice = format!(
                "Prepared {}. Add --from {} to the command for each shard.",
                folder.display(),
                shell_word(folder)
            );
            let json = Json::document(1).with("folder", folder.display().to_string());
            return Ok(Output::new(Document::of_text(advice), json).partial());
        }
        play(&self, &survey, twin, session.jobs.count())?;
        let mut findings = Findings::read(&[folder])?;
        if !interrupt::requested() && follow_up::play_direct(&self, &findings, session)? {
            findings = Findings::read(&[folder])?;
        }
        let improves = self.improves && !interrupt::requested();
        let improvement =
            improves.then(|| follow_up::improve(&self, &findings, session)).transpose()?;
        let mut document = survey::document(&findings);
        improvement.iter().for_each(|improvement| document.append(improvement.document()));
        let json = survey::json(&findings).with("folder", folder.display().to_string());
        let json = json.with("improvement", improvement.map(|improvement| improvement.json()));
        Ok(Output::new(document, json).with_plot(survey::plot(&findings)))
    }
}

/// Sees that the folder has every speed, and returns the live twin.
fn equip(request: &Request, survey: &Survey, session: &Session) -> Result<PathBuf> {
    if let Some(prepared) = &request.prepared {
        return take_prepared(prepared, survey);
    }
    let base = request.base.player();
    let live = BuildOptions { live: true, ..request.build.clone() };
    let twin = session.context.build_one(&base, &live)?;
    let known = speeds::read(survey.folder.path())?.0;
    let contender = |row: usize| {
        let settings = request.variants[row].clone()?.settings;
        Some((survey.plan.rows[row].name.clone(), request.base.variant(settings)))
    };
    let (names, variants): (Vec<String>, Vec<Player>) =
        survey.plan.untimed(&known).filter_map(contender).unzip();
    if !variants.is_empty() {
        note!("Timing {} compiled variants; --ignore-speed would skip this", variants.len());
        let mut binaries =
            session.context.build(&[vec![base], variants].concat(), &request.build)?;
        let base = binaries.remove(0);
        let mut bar = Progress::new("variants", names.len() as u64);
        let variants: Vec<_> = names.into_iter().zip(binaries).collect();
        let (nodes, progress) =
            (survey.nodes_expected(request.goal), |done| bar.update(done as u64, ""));
        speeds::measure(survey.folder, &base, &variants, nodes, progress)?;
    }
    Ok(twin)
}

fn take_prepared(prepared: &Path, survey: &Survey) -> Result<PathBuf> {
    let (name, twin) = (prepared.display(), prepared.join(TWIN_FILE));
    if let Some(what) = survey.plan.mismatch(&Plan::read(prepared)?) {
        return Err(format!("{name} was prepared for another survey: they differ in {what}").into());
    } else if !twin.is_file() {
        return Err(format!("{name} has no live twin; make it with --prepare").into());
    }
    if survey.plan.charges_speed {
        let path = prepared.join(SPEEDS_FILE);
        survey.folder.save(SPEEDS_FILE, &std::fs::read(&path).map_err(cannot("read", &path))?)?;
    }
    Ok(std::path::absolute(&twin).map_err(cannot("find", &twin))?)
}

fn play(request: &Request, survey: &Survey, twin: PathBuf, jobs: usize) -> Result {
    let goal = request.goal;
    let (done, expected) = (survey.games_played()?, survey.games_expected(goal));
    if done > 0 {
        note!("Resuming after {done} games");
    }
    if done < expected {
        let time = survey.time_per_game(&twin)?.mul_f64((expected - done) as f64 / jobs as f64);
        let (rows, left) = (survey.plan.played().len(), expected - done);
        let roughly = if goal.error.is_some() { "roughly " } else { "" };
        let time = duration(time);
        note!("{rows} rows; {roughly}{left} games to play, which will take about {time}");
    }
    let base = request.base.player();
    let mut twin = Entrant::new(&base, twin, Limits::default())?;
    if survey.openings.is_chess960() {
        twin.set_option(CHESS960, "true");
    }
    let mut bar = Progress::new("games", goal.error.is_none().then_some(expected)).resumed_at(done);
    Ok(survey.play(twin, goal, jobs, |games, status, warnings| {
        bar.warn(warnings);
        bar.update(games, status);
    })?)
}
