//! `darkswitch survey`.

mod follow_up;
mod plan;

use std::path::{Path, PathBuf};

use darkswitch::forge;

use crate::cli::driver::{
    self, Args, Command, Context, Experiment, FORMS, HTML, JOBS, OUT, Output, Result, SVG, Session,
    SourceUse,
};
use crate::cli::flags::{BOOK, CPU, GAMES, SEED, SHARD, SPRT, SPRT_TERMS, TC};
use crate::cli::variant_flags::{CHANGES, ONLY, VARY};
use crate::lab::experiments::survey::{
    SPEEDS_FILE, Speeds, Survey, SurveyPlan, SurveyReport, TWIN_FILE,
};
use crate::lab::games::Shard;
use crate::lab::games::player::BuildOptions;
use crate::lab::games::process::interrupt;
use crate::lab::output::text::shell_word;
use crate::lab::output::{Document, Json, note};
use crate::lab::store::{Identity, Kind, cannot, file_name};
use plan::SurveyCommand;

pub const COMMAND: Command = Command {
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
    run: driver::run::<SurveyCommand>,
};

impl Experiment for SurveyCommand {
    const KIND: Kind = Kind::SURVEY;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        Self::read(args, context)
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(Some(self.survey.plan.identity()?))
    }

    fn folder_name(&self) -> Result<String> {
        let plan = &self.survey.plan;
        Ok(format!("survey-{}-{}", file_name(&plan.player), plan.identity()?.short_hash()))
    }

    /// Names the differences by their flags, since the keys of survey.toml would tell a user nothing.
    fn adopt(&mut self, stored: &Identity, folder: &Path) -> Result {
        let then = SurveyPlan::read(folder)?;
        let now = &self.survey.plan;
        let shard =
            |shard: Option<Shard>| shard.map_or("not given".into(), |shard| shard.to_string());
        let mut differences = Vec::new();
        if then.shard != now.shard {
            differences.push(format!(
                "--shard was {}, and is now {}",
                shard(then.shard),
                shard(now.shard)
            ));
        }
        if then.seed != now.seed {
            differences.push(format!("--seed was {}, and is now {}", then.seed, now.seed));
        }
        differences.extend(then.differences(now));
        if differences.is_empty() {
            Ok(())
        } else {
            Err(stored.refusal(folder, differences).into())
        }
    }

    fn work(self, session: &Session) -> Result<Output> {
        let folder = session.folder.path();
        let twin = match &self.prepared {
            Some(prepared) => self.take_prepared(prepared, session)?,
            None => self.prepare(session)?,
        };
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
        self.survey.play(&session.folder, twin, session.jobs.count())?;
        let mut report = SurveyReport::read(folder)?;
        if self.play_direct(&report, session)? {
            report = SurveyReport::read(folder)?;
        }
        let mut document = report.document();
        let mut improvement = Json::Null;
        if self.improves.is_some() && !interrupt::requested() {
            let (changes, json) = self.improve(&report, session)?;
            document.append(changes);
            improvement = json;
        }
        let json = report.json().with("folder", folder.display().to_string());
        Ok(Output::new(document, json.with("improvement", improvement)).with_plot(report.plot()))
    }
}

impl SurveyCommand {
    /// Sees that the folder has every speed, and returns the live twin.
    fn prepare(&self, session: &Session) -> Result<PathBuf> {
        let Survey { base, plan, variants, .. } = &self.survey;
        let live = BuildOptions { live: true, ..self.build.clone() };
        let twin = session.context.build_one(&base.player(), &live)?;
        let known = Speeds::read(session.folder.path())?;
        let untimed =
            plan.rows.iter().zip(variants).filter(|(row, _)| plan.log_speed(row, &known).is_none());
        let (names, mut players): (Vec<_>, Vec<_>) = untimed
            .filter_map(|(row, variant)| {
                Some((row.name.clone(), base.variant(variant.clone()?.settings)))
            })
            .unzip();
        if !names.is_empty() {
            note!("Timing {} compiled variants; --ignore-speed would skip this", names.len());
            players.push(base.player());
            let mut binaries = session.context.build(&players, &self.build)?;
            let base = binaries.remove(names.len());
            let variants = names.into_iter().zip(binaries).collect();
            Speeds::measure(&session.folder, &base, variants, self.survey.nodes_expected())?;
        }
        Ok(twin)
    }

    /// As [`Self::prepare`], from a folder that `--prepare` has made.
    fn take_prepared(&self, prepared: &Path, session: &Session) -> Result<PathBuf> {
        let name = prepared.display();
        let twin = prepared.join(TWIN_FILE);
        let differences = SurveyPlan::read(prepared)?.differences(&self.survey.plan).join("; ");
        if !differences.is_empty() {
            return Err(format!("{name} was prepared for another survey: {differences}").into());
        } else if !twin.is_file() {
            return Err(format!("{name} has no live twin; make it with --prepare").into());
        }
        if self.survey.plan.charges_speed {
            let path = prepared.join(SPEEDS_FILE);
            session
                .folder
                .save(SPEEDS_FILE, &std::fs::read(&path).map_err(cannot("read", &path))?)?;
        }
        Ok(std::path::absolute(&twin).map_err(cannot("find", &twin))?)
    }
}
