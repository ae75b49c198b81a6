//! `darkswitch selfplay`.

use std::path::Path;

use darkswitch::chess::Variant;
use darkswitch::personality::Fingerprint;

use super::r#match::{SEED, seed};
use super::{Args, Command, Flag, Progress, Result, build, note, origin, out};
use crate::lab::experiments::tournament::Shard;
use crate::lab::games::openings::Openings;
use crate::lab::games::player::Player;
use crate::lab::games::pool::Entrant;
use crate::lab::games::process::interrupt;
use crate::lab::games::referee::Limits;
use crate::lab::learning::selfplay::{GAMES_FILE, SelfPlay, SelfPlayPlan, Totals};
use crate::lab::learning::tuning::BasePlayer;
use crate::lab::output::json::Json;
use crate::lab::store::file_name;

const DEFAULT_NODES: u64 = 500;
const DEFAULT_POSITIONS: u64 = 1_000_000;
const PLIES_FROM_START: u32 = 8;
const PLIES_FROM_BOOK: u32 = 4;

pub static COMMAND: Command = Command {
    name: "selfplay",
    summary: "Generate training data from an engine's games against itself",
    operands: "PLAYER",
    operand_count: 1..=1,
    details: "Games are played inside the compiled engine, and written to games.vf in viriformat, which\n\
              `train` and bullet read. The same command resumes, and a larger --positions or --games goes on.",
    flags: &[
        Flag::value(
            "positions",
            "N",
            "Stop at this many quiet positions in all (default: 1000000)",
        ),
        Flag::value("games", "N", "Stop at this many games in all"),
        Flag::value("nodes", "N", "Start no iteration after this many nodes (default: 500)"),
        Flag::value("book", "FILE", "Begin from these openings (default: the start position)"),
        Flag::value(
            "random-plies",
            "N",
            "Then play N or N+1 at random (default: 8; 4 with a book)",
        ),
        Flag::value("static", "N", "Also keep N static scores from the searches of each game"),
        SEED,
        Flag::value("jobs", "N", "Games played at once (default: one for each processor)"),
        Flag::value("shard", "I/N", "Play only part I of N"),
        build::CPU,
        Flag::value("out", "DIR", "The run folder (default: one under runs/)"),
        Flag::JSON,
    ],
    examples: &["darkswitch selfplay flagship --positions 10000000 --out data/round-1"],
    run,
};

fn run(args: &Args) -> Result {
    args.exclusive(&["positions", "games"])?;
    let base = BasePlayer::parse(&args.operands()[0])?;
    let (plan, jobs, counts_games) = (plan(args, &base)?, args.jobs()?, args.has("games"));
    let unit = if counts_games { "games" } else { "positions" };
    let in_all = args.number(unit, 1..=1_000_000_000_000)?.unwrap_or(DEFAULT_POSITIONS);
    let Shard { index, count } = plan.shard.unwrap_or(Shard { index: 1, count: 1 });
    let wanted = (in_all + count - index) / count;
    let done = |totals: Totals| if counts_games { totals.games } else { totals.quiet_positions };

    let id = Fingerprint::EMPTY.with(plan.identity(&base.settings)?.text()).to_string();
    let own_folder =
        Path::new("runs").join(format!("selfplay-{}-{id:.8}", file_name(base.settings.name())));
    let folder = args.path("out").unwrap_or(&own_folder);
    // Short searches never fill more, and a small table stays in the processor's cache.
    let hash_mb = (1 + plan.nodes / 5000).min(256);
    let mut settings = base.settings.clone();
    if plan.static_samples > 0 {
        settings.set("eval_sampling.enabled", "true")?;
    }
    let mut run = SelfPlay::open(plan, &base.settings, folder)?;
    origin::record_base(args, folder, &base.settings)?;
    let player = Player::from_settings(settings);
    let binary = build::engines(std::slice::from_ref(&player), &build::options(args))?.remove(0);
    let mut engine = Entrant::new(&player, binary, Limits::default())?;
    engine.set_option("Hash", &hash_mb.to_string());

    note!("Games are kept in {}", folder.display());
    interrupt::catch();
    let mut bar = Progress::new(unit, wanted).resumed_at(done(run.totals));
    run.play(
        engine,
        jobs,
        |totals| done(totals) >= wanted,
        |totals, warnings| {
            warnings.iter().for_each(|warning| bar.note(&format!("warning: {warning}")));
            bar.update(done(totals), "");
        },
    )?;
    drop(bar);
    report(args, run.totals, &folder.join(GAMES_FILE));
    if done(run.totals) < wanted {
        return Err(interrupt::MESSAGE.into());
    }
    origin::finish(folder)
}

fn plan(args: &Args, base: &BasePlayer) -> Result<SelfPlayPlan> {
    let seed = seed(args)?;
    let openings = base.openings(args.path("book").map(Path::to_owned), seed);
    if openings.variant != Variant::Chess {
        return Err(format!("viriformat cannot hold games of {}", openings.variant.name()).into());
    }
    let book = args.has("book").then(|| Openings::load(&openings)).transpose()?;
    book.iter().flat_map(Openings::warning).for_each(|warning| note!("warning: {warning}"));
    let usual_plies = if book.is_some() { PLIES_FROM_BOOK } else { PLIES_FROM_START };
    Ok(SelfPlayPlan {
        nodes: args.number("nodes", 1..=100_000_000)?.unwrap_or(DEFAULT_NODES),
        random_plies: args.number("random-plies", 0..=100)?.unwrap_or(usual_plies),
        static_samples: args.number("static", 1..=10_000)?.unwrap_or(0),
        shard: args.parsed("shard", str::parse)?,
        book,
        seed,
    })
}

fn report(args: &Args, Totals { games, quiet_positions, repeats }: Totals, file: &Path) {
    let file = file.display().to_string();
    if args.has("json") {
        let json = Json::document(1).with("file", file).with("games", games);
        out!("{:#}", json.with("quiet_positions", quiet_positions).with("repeats", repeats));
    } else {
        let repeats = (repeats > 0).then(|| format!(" {repeats} repeated games were left out."));
        out!(
            "{file} holds {games} games with {quiet_positions} quiet positions.{}",
            repeats.unwrap_or_default()
        );
    }
}
