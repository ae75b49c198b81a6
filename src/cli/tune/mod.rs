//! `darkswitch tune`.

use std::path::PathBuf;

use super::{Args, Command, Failure, Flag, Progress, Result, build, out};
use crate::lab::json::Json;
use crate::lab::player::{BuildOptions, Player};
use crate::lab::tuning::{Method, Original, weights};

pub static COMMAND: Command = Command {
    name: "tune",
    summary: "Tune evaluation weights by self-play, or search values by SPSA",
    operands: "weights|spsa PLAYER",
    operand_count: 2..=2,
    details: "",
    flags: &[
        Flag::value("games", "N", "Games to play (default 10000)"),
        Flag::value("nodes", "N", "Nodes per move (default 5000)"),
        Flag::repeated("data", "DIR", "weights: also fit the games of this earlier run"),
        Flag::value("epochs", "N", "weights: passes over the positions (default 12)"),
        Flag::value(
            "horizon",
            "N",
            "weights: quiet positions ahead at which the outcome is read (default 20)",
        ),
        Flag::value("spread", "CP", "weights: how far a weight is expected to move (default 20)"),
        Flag::value("seed", "N", "Seed of the openings (default 1)"),
        Flag::value("jobs", "N", "Games at once (default: one per processor)"),
        Flag::value("out", "DIR", "The run's folder (default: one under runs/)"),
        Flag::JSON,
    ],
    examples: &["darkswitch tune weights flagship --games 20000 --out runs/weights"],
    run,
};

fn run(args: &Args) -> Result {
    let [kind, player] = args.operands() else { unreachable!("two operands are declared") };
    match kind.as_str() {
        "weights" => tune_weights(args, Original::parse(player)?),
        _ => Err(Failure::usage(format!("expected `weights` or `spsa`, not `{kind}`"))),
    }
}

fn tune_weights(args: &Args, original: Original) -> Result {
    let player = Player::from_settings(original.settings.clone());
    let (seed, jobs) = (seed(args)?, args.jobs()?);
    let folder = folder(args, &original, seed);
    let games = args.number("games", weights::MIN_GAMES..=weights::MAX_GAMES)?.unwrap_or(10_000);
    let method = Method {
        epochs: args.number("epochs", 1..=100_000)?.unwrap_or(12),
        horizon: args.number("horizon", 1..=1_000_000)?.unwrap_or(20),
        spread: args.number("spread", 1..=10_000)?.unwrap_or(20),
    };
    let nodes = args.number("nodes", 1..=1_000_000_000)?.unwrap_or(5000);
    let data = args.all("data").into_iter().map(PathBuf::from).collect();
    let plan =
        weights::Plan { original, games, nodes, seed, data, method, command: command_line(args) };
    let mut run = weights::Run::open(plan, &folder)?;
    if run.games_played() < games {
        let program = &build::engines(&[player], &BuildOptions::default())?[0];
        let mut progress = Progress::new("games", games).resumed_at(run.games_played());
        run.play(program, jobs, |done| progress.update(done, ""))?;
    }
    let mut progress = Progress::new("epochs", u64::from(method.epochs));
    let outcome = run.fit(move |done| progress.update(done, ""))?;
    report_weights(args, &outcome);
    Ok(())
}

fn report_weights(args: &Args, outcome: &weights::Outcome) {
    let weights::Outcome { games, positions, loss_before, loss_after, .. } = *outcome;
    let [weights, personality] =
        [&outcome.weights, &outcome.personality].map(|path| path.display().to_string());
    if args.has("json") {
        let counts = Json::document(1).with("games", games).with("positions", positions);
        let losses = counts.with("loss_before", loss_before).with("loss_after", loss_after);
        out!("{:#}", losses.with("weights", weights).with("personality", personality));
    } else {
        out!("Positions      {positions} from {games} games");
        out!("Held-out loss  {loss_before:.5} before, {loss_after:.5} after");
        out!("Weights        {weights}");
        out!("Personality    {personality}");
    }
}

fn seed(args: &Args) -> Result<u64> {
    Ok(args.number("seed", 0..=u64::MAX)?.unwrap_or(1))
}

fn folder(args: &Args, original: &Original, seed: u64) -> PathBuf {
    let default =
        || format!("runs/tune-{}-{}-{seed}", args.operands()[0], original.settings.hash()).into();
    args.path("out").map_or_else(default, PathBuf::from)
}

/// The command as a shell would take it, without the flags that cannot change its result.
fn command_line(args: &Args) -> String {
    let quoted = |word: &str| {
        let plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "+,-./:=_".contains(c));
        if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    let mut words = vec!["darkswitch tune".to_owned()];
    words.extend(args.operands().iter().map(|word| quoted(word)));
    for flag in COMMAND.flags.iter().filter(|flag| !matches!(flag.name, "jobs" | "json")) {
        words.extend(
            args.all(flag.name)
                .into_iter()
                .map(|value| format!("--{} {}", flag.name, quoted(value))),
        );
    }
    words.join(" ")
}
