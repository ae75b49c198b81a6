//! `darkswitch tune spsa`.

use std::path::Path;

use super::{DEFAULT_GAMES, DEFAULT_NODES, folder, game_progress, seed};
use crate::cli::args::Format;
use crate::cli::{Args, Failure, Result, build, note, origin, out};
use crate::lab::games::openings::Openings;
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::referee::Limits;
use crate::lab::learning::tuning::spsa::{SpsaPlan, SpsaRun};
use crate::lab::learning::tuning::{BasePlayer, Parameter, TunableKeys};
use crate::lab::output::json::Json;
use crate::lab::output::table::Table;

pub fn run(args: &Args, base: BasePlayer, format: Format) -> Result {
    let (player, jobs) = (Player::from_settings(base.settings.clone()), args.jobs()?);
    let plan = plan_of(args, base, false)?;
    plan.openings.warning().inspect(|warning| note!("warning: {warning}"));
    let (games, folder) = (2 * plan.pairs * plan.iterations, folder(args, &plan.base, plan.seed));
    let base = plan.base.settings.clone();
    let mut run = SpsaRun::open(plan, &folder).or_else(|refusal| {
        let as_released = || -> Result<SpsaRun> {
            let plan = plan_of(args, BasePlayer::parse(&args.operands()[1])?, true)?;
            Ok(SpsaRun::open(plan, &folder)?)
        };
        as_released().map_err(|_| refusal)
    })?;
    origin::record_base(args, &folder, &base)?;
    if run.games_played() < games {
        let options = BuildOptions { live: true, ..BuildOptions::default() };
        let twin = build::engines(&[player], &options)?.remove(0);
        run.play(twin, jobs, game_progress(games, run.games_played()))?;
    }
    report(format, &run, &run.save()?);
    origin::finish(&folder)
}

fn plan_of(args: &Args, base: BasePlayer, by_ablation_steps: bool) -> Result<SpsaPlan> {
    let mut limits = crate::cli::r#match::limits(args)?;
    if limits == Limits::default() {
        limits.nodes = Some(DEFAULT_NODES);
    }
    let pairs = args.number("pairs", 1..=10_000)?.unwrap_or(8);
    let games = args.number("games", 1..=1_000_000_000)?.unwrap_or(DEFAULT_GAMES);
    let (iterations, seed) = (games.div_ceil(2 * pairs), seed(args)?);
    let keys =
        TunableKeys { settings: &base.settings, has_clock: limits.tc.is_some(), by_ablation_steps };
    let parameters = parameters(args, &keys)?;
    let openings = Openings::load(&base.openings(args.path("book").map(Path::to_owned), seed))?;
    let command = args.command_line();
    Ok(SpsaPlan { base, parameters, iterations, pairs, limits, openings, seed, command })
}

fn parameters(args: &Args, keys: &TunableKeys) -> Result<Vec<Parameter>> {
    args.exclusive(&["key", "keys"])?;
    Ok(match args.path("keys") {
        Some(path) => keys.listed_in(path)?,
        None if args.has("key") => keys.named(&args.all("key")).map_err(Failure::usage)?,
        None => keys.all()?,
    })
}

fn report(format: Format, run: &SpsaRun, personality: &Path) {
    let (games, personality) = (run.games_played(), personality.display().to_string());
    let Format::Tables(markup) = format else {
        let keys = run.values().map(|(parameter, value)| {
            let key = Json::object().with("key", parameter.name).with("start", parameter.start);
            key.with("tuned", value.round() as i32).with("exact", value)
        });
        let document = Json::document(1).with("games", games).with("keys", Json::array(keys));
        out!("{:#}", document.with("personality", personality));
        return;
    };
    let row = |(Parameter { name, start, .. }, value): (&Parameter, f64)| {
        let tuned = value.round() as i32;
        [name.to_string(), start.to_string(), tuned.to_string(), format!("{value:.2}")]
    };
    let table = Table::new(["Key", "Start", "Tuned", "Exact"]).with_rows(run.values().map(row));
    let closing = markup.sentences([format!("{games} games. Personality: {personality}")]);
    out!("{}\n\n{closing}", table.render(markup));
}
