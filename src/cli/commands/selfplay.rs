//! `darkswitch selfplay`.

use darkswitch::chess::Variant;

use crate::cli::driver::{
    self, Args, CSV, Command, Context, Experiment, Flag, JOBS, JSON, OUT, Output, Result, Session,
    SourceUse, number,
};
use crate::cli::flags::{self, BOOK, CPU, GAMES, SEED, SHARD};
use crate::lab::games::openings::Openings;
use crate::lab::games::player::{BasePlayer, BuildOptions};
use crate::lab::games::pool::Entrant;
use crate::lab::games::referee::Limits;
use crate::lab::learning::selfplay::{GAMES_FILE, Goal, SelfPlay, SelfPlayPlan, Totals};
use crate::lab::output::{Document, Json, Table, note};
use crate::lab::store::{Folder, Identity, Kind, file_name};

pub const PLIES_FROM_START: u32 = 8;
const PLIES_FROM_BOOK: u32 = 4;

pub const POSITIONS: Flag<u64> =
    Flag::new("positions", "N", "Stop at this many quiet positions in all", |text| {
        number(text, 1..=1_000_000_000_000)
    })
    .default("1000000")
    .excludes(&["games"]);
pub const NODES: Flag<u64> =
    Flag::new("nodes", "N", "Start no iteration after this many nodes", |text| {
        number(text, 1..=100_000_000)
    })
    .default("500");
const RANDOM_PLIES: Flag<u32> = Flag::new(
    "random-plies",
    "N",
    "Then play N or N+1 at random (default: 8; 4 with a book)",
    |text| number(text, 0..=100),
);
const STATIC: Flag<u32> =
    Flag::new("static", "N", "Also keep N static scores from the searches of each game", |text| {
        number(text, 1..=10_000)
    });

pub const COMMAND: Command = Command {
    name: "selfplay",
    summary: "Generate training data from an engine's games against itself",
    operands: "PLAYER",
    operand_count: 1..=1,
    details: "Games are played inside the compiled engine, and written to games.vf in viriformat, which\n\
              `train` and bullet read. The same command resumes, and a larger --positions or --games goes on.",
    flags: &[
        &POSITIONS,
        &GAMES.help("Stop at this many games in all"),
        &NODES,
        &BOOK.help("Begin from these openings (default: the start position)"),
        &RANDOM_PLIES,
        &STATIC,
        &SEED,
        &JOBS,
        &SHARD.help("Play only part I of N"),
        &CPU,
        &OUT,
        &CSV,
        &JSON,
    ],
    examples: &["darkswitch selfplay flagship --positions 10000000 --out data/round-1"],
    source: SourceUse::Table,
    run: driver::run::<Generation>,
};

struct Generation {
    plan: SelfPlayPlan,
    goal: Goal,
    build: BuildOptions,
}

impl Experiment for Generation {
    const KIND: Kind = Kind::SELF_PLAY;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        let base = context.base(&args.operands[0])?;
        check_rules(&base)?;
        let seed = args.value(SEED)?;
        let book = context.input_of(args, BOOK)?;
        let book = book.map(|book| Openings::load(&base.openings(Some(book), seed))).transpose()?;
        book.iter().flat_map(Openings::warning).for_each(|warning| note!("warning: {warning}"));
        let usual_plies = if book.is_some() { PLIES_FROM_BOOK } else { PLIES_FROM_START };
        let plan = SelfPlayPlan {
            nodes: args.value(NODES)?,
            random_plies: args.get(RANDOM_PLIES)?.unwrap_or(usual_plies),
            static_samples: args.get(STATIC)?.unwrap_or(0),
            shard: args.get(SHARD)?.unwrap_or_default(),
            base,
            book,
            seed,
        };
        let goal = match args.get(GAMES)? {
            Some(games) => Goal::Games(plan.shard.share(games)),
            None => Goal::Positions(plan.shard.share(args.value(POSITIONS)?)),
        };
        Ok(Self { plan, goal, build: flags::build_options(args)? })
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(Some(self.plan.identity()?))
    }

    fn folder_name(&self) -> Result<String> {
        let name = file_name(self.plan.base.settings.name());
        Ok(format!("selfplay-{name}-{}", self.plan.identity()?.short_hash()))
    }

    fn work(self, session: &Session) -> Result<Output> {
        let totals = generate(&self.plan, self.goal, &self.build, &session.folder, session)?;
        Ok(output(totals, session.folder.path().join(GAMES_FILE).display().to_string()))
    }
}

pub fn check_rules(base: &BasePlayer) -> Result {
    match base.rules() {
        Variant::Chess => Ok(()),
        other => Err(format!("viriformat cannot hold games of {}", other.name()).into()),
    }
}

/// Compiles the plan's engine, and plays the games that `folder` lacks.
pub fn generate(
    plan: &SelfPlayPlan,
    goal: Goal,
    build: &BuildOptions,
    folder: &Folder,
    session: &Session,
) -> Result<Totals> {
    let mut run = SelfPlay::open(plan, folder)?;
    let mut settings = plan.base.settings.clone();
    if plan.static_samples > 0 {
        settings.set("eval_sampling.enabled", "true")?;
    }
    let player = plan.base.variant(settings);
    let engine =
        Entrant::new(&player, session.context.build_one(&player, build)?, Limits::default())?;
    run.play(engine, session.jobs.count(), goal)?;
    Ok(run.totals)
}

fn output(Totals { games, quiet_positions, repeats }: Totals, file: String) -> Output {
    let mut document = Document::default();
    document
        .sentence(format!("{file} holds {games} games with {quiet_positions} quiet positions."));
    document.sentences((repeats > 0).then(|| format!("{repeats} repeated games were left out.")));
    let json = Json::document(1).with("file", file).with("games", games);
    let json = json.with("quiet_positions", quiet_positions).with("repeats", repeats);
    document.csv_table(Table::of_fields(&json));
    Output::new(document, json)
}
