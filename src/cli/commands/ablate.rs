//! `darkswitch ablate`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::PathBuf;

use darkswitch::chess::Depth;

use super::suite::SKIP_BAD_LINES;
use super::{show, suite};
use crate::cli::driver::{
    self, Args, Command, Context, Experiment, FORMS, Failure, Flag, HTML, JOBS, Jobs, LOG, MANY,
    OUT, Output, Result, SVG, Session, SourceUse, number,
};
use crate::cli::flags::{self, BOOK, CPU, MOVETIME, NODES, OPTION, SEED, SHARD, TC};
use crate::cli::player_flags::{self, FOR};
use crate::cli::variant_flags::{self, CHANGES, ONLY, VARY};
use crate::lab::experiments::ablation::{self, Ablation, Workload};
use crate::lab::experiments::against_base::AgainstBase;
use crate::lab::games::Shard;
use crate::lab::games::subject::{PlayerVariant, Steps};
use crate::lab::output::{Document, Json, Table};
use crate::lab::store::{Identity, Kind, cannot, file_name};

const SUITE: Flag<String> =
    Flag::text("suite", "FILE.epd", "Search and solve this suite, not the bench positions");
const FIRST: Flag<usize> =
    Flag::new("first", "N", "Take only the suite's first N positions", |text| {
        number(text, 2..=u32::MAX as usize)
    })
    .needs(&["suite"]);
const DEPTH: Flag<u32> = Flag::new(
    "depth",
    "PLIES",
    "Search to this depth (default: what 4 million nodes reach)",
    |text| number(text, 1..=Depth::MAX.0 as u32),
);
const ROUNDS: Flag<usize> =
    Flag::new("rounds", "N", "Time each variant N times, and twice if it stands out", |text| {
        number(text, 1..=1000)
    })
    .default("1");
const CAP: Flag<u64> =
    Flag::new("cap", "N", "Give a variant up at N times the base's nodes", |text| {
        number(text, 2..=1_000_000)
    })
    .default("6");
const GAMES: Flag<u64> =
    Flag::new("games", "N", "Games of each variant against the base", |text| {
        number(text, 2..=10_000_000)
    });
const DRY_RUN: Flag<()> =
    Flag::switch("dry-run", "List the variants and say how long they take from nothing");
const WITH_GAMES: &[&str] = &["games"];

pub const COMMAND: Command = Command {
    name: "ablate",
    summary: "Change each switch in turn and measure the effect",
    operands: "PLAYER [DIR...]",
    operand_count: 1..=MANY,
    details: "Makes a variant for each change, and compares its nodes, time, speed and size with the\n\
              base's at a fixed depth. With --games each variant also plays the base, at 20000 nodes a move\n\
              unless --tc, --movetime or --nodes says otherwise. The same command resumes, and one that\n\
              asks for more variants, rounds or games reuses all that is measured, in its own folder or in\n\
              any DIR. So after every --shard has run, the command without --shard prints the whole table.",
    flags: &[
        &ONLY,
        &CHANGES,
        &VARY.excludes(&["only", "changes"]),
        &SUITE,
        &FIRST,
        &SKIP_BAD_LINES.needs(&["suite"]),
        &DEPTH,
        &ROUNDS,
        &CAP,
        &GAMES,
        &TC.needs(WITH_GAMES),
        &MOVETIME.needs(WITH_GAMES),
        &NODES.default("20000").needs(WITH_GAMES),
        &BOOK.needs(WITH_GAMES),
        &SEED.needs(WITH_GAMES),
        &OPTION.help("A UCI option for the games, and an executable's searches too"),
        &FOR,
        &JOBS,
        &OUT.help("Keep timings and games here (default: runs/ablate-PLAYER)"),
        &SHARD.help("Measure only part I of N of the variants"),
        &CPU,
        &DRY_RUN,
        &LOG,
        &HTML,
        &SVG,
        &FORMS,
    ],
    examples: &[
        "darkswitch ablate darkthought --html ablation.html",
        "darkswitch ablate darkthought --changes off --games 200 --tc 2+0.02",
        "darkswitch ablate darkthought --only tt,null_move --suite wac.epd --depth 6",
        "darkswitch ablate darkthought --vary null_move.reduction=1,2,3 --vary futility.enabled=true,false",
        "darkswitch ablate flagship --changes off --games 1000 --shard 1/8",
    ],
    source: SourceUse::Table,
    run,
};

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let plan: Ablation = driver::plan(args, context)?;
    if !args.has(DRY_RUN) {
        return driver::run_with(plan, args, context);
    }
    let is_new = |variant: &&PlayerVariant| variant.hash != plan.subject.base.hash;
    let engines =
        plan.subject.personality().map_or(0, |_| plan.variants.iter().filter(is_new).count() + 1);
    let seconds = plan.forecast(engines, None, Jobs::read(args, context)?.count());
    let labels = Vec::from_iter(plan.variants.iter().map(|variant| variant.name.clone()));
    let mut document = Document::of_text(labels.join("\n"));
    document.csv_table(Table::new(["Variant"]).with_rows(labels.iter().map(|label| [label])));
    let variants = Json::array(labels.iter().map(|label| Json::object().with("label", label)));
    let json = Json::document(1).with("estimated_seconds", seconds.round());
    Ok(Output::new(document, json.with("variants", variants)))
}

impl Experiment for Ablation {
    const KIND: Kind = Kind::ABLATION;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        let subject = player_flags::subject(args, context, &args.operands[0])?;
        if let Some(personality) = subject.personality() {
            if args.has(OPTION) && !args.has(GAMES) {
                return Err(Failure::usage("--option needs --games"));
            }
            show::notes(&personality.settings);
        }
        let mut sweep = variant_flags::sweep(args, &subject)?;
        let mut variants = match &sweep[..] {
            [] => variant_flags::filtered(args, &subject, subject.knobs.each_change(Steps::Short))?,
            sweep => subject.grid(sweep).map_err(Failure::usage)?,
        };
        let others = Vec::from_iter(args.operands[1..].iter().map(PathBuf::from));
        for other in &others {
            fs::read_dir(other).map_err(cannot("read the folder", other))?;
        }
        let shard = args.get(SHARD)?;
        if let Some(shard) = shard {
            keep_share(&mut variants, shard);
            sweep.clear();
        }
        let workload = match context.input_of(args, SUITE)? {
            Some(path) => {
                let mut problems = suite::read(args, &path, true)?.problems;
                problems.truncate(args.get(FIRST)?.unwrap_or(usize::MAX));
                Workload::suite(subject.rules, &path, problems)?
            }
            None => Workload::bench(&subject),
        };
        Ok(Self {
            depth: args.get(DEPTH)?,
            rounds: args.value(ROUNDS)?,
            cap: args.value(CAP)?,
            matches: matches(args, context)?,
            build: flags::build_options(args)?,
            subject,
            sweep,
            variants,
            workload,
            shard,
            others,
        })
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(None)
    }

    fn folder_name(&self) -> Result<String> {
        Ok(format!("ablate-{}", file_name(self.subject.name())))
    }

    fn subfolder(&self) -> Option<String> {
        self.shard.map(ablation::subfolder)
    }

    fn work(self, session: &Session) -> Result<Output> {
        let variants = [&self.subject.base].into_iter().chain(&self.variants);
        let players = Vec::from_iter(variants.map(|variant| variant.player.clone()));
        let jobs = session.jobs.of(self.subject.threads);
        // A guess before the compiler starts is worth more than a measurement minutes later.
        let mut is_forecast = false;
        let binaries = session.context.build_announcing(&players, &self.build, |engines| {
            self.forecast(engines as usize, None, jobs);
            is_forecast = true;
        })?;
        let report = self.measure(&session.folder, &binaries, jobs, is_forecast)?;
        Ok(Output::new(report.document(), report.json()).with_plot(report.plot()))
    }
}

/// Shards take the variants in turn. Equal engines share one match, so they go to the same shard.
fn keep_share(variants: &mut Vec<PlayerVariant>, shard: Shard) {
    let mut turns = HashMap::new();
    variants.retain(|variant| {
        let next = turns.len() as u64;
        shard.has_task(*turns.entry(variant.hash).or_insert(next))
    });
}

fn matches(args: &Args, context: &mut Context) -> Result<Option<AgainstBase>> {
    let Some(games) = args.get(GAMES)? else { return Ok(None) };
    // Games to a fixed depth would hide what pruning is for, so `--depth` is the searches' alone.
    let limits = flags::limits(&args.keeping(|flag| flag.name != "depth"))?;
    let book = context.input_of(args, BOOK)?;
    if let Some(path) = &book {
        File::open(path).map_err(cannot("read", path))?;
    }
    Ok(Some(AgainstBase {
        games: games.next_multiple_of(2),
        sprt: None,
        limits,
        seed: args.value(SEED)?,
        book,
    }))
}
