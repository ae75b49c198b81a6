//! `darkswitch survey`.

mod follow_up;
mod plan;
mod preparation;

use std::path::Path;

use crate::cli::driver::{
    self, Args, Command, Context, Experiment, FORMS, HTML, JOBS, Jobs, LOG, OUT, Output, Result,
    SVG, Session, SourceUse,
};
use crate::cli::flags::{BOOK, CPU, GAMES, OPTION, SEED, SHARD, SPRT, SPRT_TERMS};
use crate::cli::player_flags::FOR;
use crate::cli::variant_flags::{CHANGES, ONLY, VARY};
use crate::lab::experiments::survey::{SurveyPlan, SurveyReport};
use crate::lab::games::Shard;
use crate::lab::games::process::interrupt;
use crate::lab::output::Json;
use crate::lab::store::{Identity, Kind, file_name};
use plan::SurveyCommand;
pub use plan::{DEPTH, IGNORE_SPEED, MOVETIME, NODES, TC};

pub const COMMAND: Command = Command {
    name: "survey",
    summary: "Measure the Elo of many changes from one pool of games",
    operands: "PLAYER",
    operand_count: 1..=1,
    details: "In each pair of games, both sides differ from the player in many switches at once, and a\n\
              regression gives the Elo of each change alone. The player may be any UCI engine, whose options\n\
              are then its switches. With --nodes, each is charged for its speed, which is measured first. The\n\
              same command resumes, and one with more games, a smaller --error or a further limit goes on.\n\
              docs/measuring.md explains the method.",
    flags: &[
        &CHANGES,
        &ONLY,
        &VARY.help("A row for each of these values"),
        &plan::KEYS,
        &plan::GROUP,
        &plan::PAIR,
        &plan::NODES,
        &plan::DEPTH,
        &plan::MOVETIME,
        &plan::TC,
        &GAMES.help("Stop after this many games in all (default: 100 a row at each limit)"),
        &plan::ERROR,
        &plan::IGNORE_SPEED,
        &OPTION.help("A UCI option of the base"),
        &FOR.help("An executable's name, arguments or folder, as for `match`"),
        &BOOK,
        &SEED,
        &plan::CONFIRM,
        &plan::DIRECT,
        &plan::DIRECT_GAMES,
        &plan::IMPROVE,
        &SPRT.help("The bounds of that test").default("0,20").needs(&["improve"]),
        &SPRT_TERMS,
        &JOBS,
        &SHARD.excludes(&["error", "confirm", "direct", "improve", "prepare"]),
        &plan::PREPARE,
        &plan::FROM,
        &CPU,
        &plan::DRY_RUN,
        &OUT,
        &plan::PGN,
        &LOG,
        &HTML,
        &SVG,
        &FORMS,
    ],
    examples: &[
        "darkswitch survey darkthought --changes off --nodes 2000 --games 2000 --ignore-speed",
        "darkswitch survey flagship --nodes 3000,20000 --error 10 --confirm 3 --html survey.html",
        "darkswitch survey darkthought --vary null_move.reduction=1,3,4 --only killers,history --pair killers,null_move.reduction=3",
        "darkswitch survey /usr/games/glaurung --option Threads=1 --option OwnBook=false --depth 4",
        "darkswitch survey mine.toml --changes step --games 20000 --improve",
    ],
    source: SourceUse::Table,
    run,
};

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let plan: SurveyCommand = driver::plan(args, context)?;
    if args.has(plan::DRY_RUN) {
        return plan.dry_run(Jobs::read(args, context)?.of(plan.survey.subject.threads));
    }
    driver::run_with(plan, args, context)
}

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
        let mut then = SurveyPlan::read(folder)?;
        let now = &self.survey.plan;
        if then.limits.iter().all(|limit| now.limits.contains(limit)) {
            then.limits.clone_from(&now.limits);
        }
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
        // A limit may have been added.
        session.folder.describe(&self.survey.plan.identity()?)?;
        let jobs = session.jobs.of(self.survey.subject.threads);
        let engine = match &self.prepared {
            Some(prepared) => self.take_prepared(prepared, session)?,
            None => self.prepare(session, jobs)?,
        };
        if self.only_prepares {
            return self.leave_prepared(&engine, folder);
        }
        self.announce_findings(folder)?;
        self.survey.play(&session.folder, &engine, jobs)?;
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
        Ok(Output::new(document, json.with("improvement", improvement))
            .with_plot(report.plot())
            .after_games(report.games))
    }
}
