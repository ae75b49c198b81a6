//! `darkswitch cycle`: rounds of `selfplay`, `train` and `match`.

mod journal;
mod rounds;

use darkswitch::forge::program::CargoProfile;
use darkswitch::personality::Settings;

use super::selfplay::{self, NODES, POSITIONS};
use super::train::{self, EPOCHS, RATE};
use crate::cli::driver::{
    self, Args, Command, Context, Experiment, FORMS, Flag, JOBS, MANY, OUT, Output, Result,
    Session, SourceUse, number,
};
use crate::cli::flags::{self, BOOK, SEED, SPRT, TC};
use crate::lab::experiments::tournament::{MatchPlan, sprt_record};
use crate::lab::games::openings::Openings;
use crate::lab::games::player::BasePlayer;
use crate::lab::games::referee::{Limits, Referee};
use crate::lab::learning::training::TrainingPlan;
use crate::lab::store::{ENGINE_SOURCE, Identity, Kind, Record, file_name};

const ROUNDS: Flag<u64> =
    Flag::new("rounds", "N", "Stop after this many rounds", |text| number(text, 1..=10_000))
        .default("10");
const GENERATOR: Flag<String> = Flag::text(
    "generator",
    "PLAYER",
    "Play the games with this personality, which gets each winner's network (default: PLAYER)",
);
const FROM: Flag<String> = Flag::text(
    "from",
    "PLAYER",
    "Start from this personality's network, and keep its shape but for any buckets that are given",
)
.excludes(&["hidden", "no-mirror", "alone"]);
const HISTORY: Flag<u64> =
    Flag::new("history", "N", "Train on the games of the last N rounds", |text| {
        number(text, 1..=10_000)
    })
    .default("8");
const TEST_NODES: Flag<String> =
    Flag::text("test-nodes", "N", "Test at this many nodes a move, with no clock")
        .excludes(&["tc"]);
const TEST_GAMES: Flag<u64> =
    Flag::new("test-games", "N", "After this many games, a test goes to whoever leads", |text| {
        number(text, 1..=1_000_000)
    })
    .default("400");

pub const COMMAND: Command = Command {
    name: "cycle",
    summary: "Play, train and test in rounds, to grow a stronger network",
    operands: "PLAYER [DATA...]",
    operand_count: 1..=MANY,
    details: "Each round plays new games, trains the last round's network further, and tests it against the best\n\
              so far, which at first is PLAYER. A winner is written to best.toml, and plays the next games. DATA\n\
              counts as the games of round 0. The same command resumes, and a larger --rounds goes on.",
    flags: &[
        &ROUNDS,
        &POSITIONS.help("New quiet positions in each round").default("10000000").excludes(&[]),
        &NODES.help("In self-play, start no iteration after this many nodes"),
        &GENERATOR,
        &FROM,
        &train::SHAPE,
        &HISTORY,
        &EPOCHS.help("Passes over the data in each round (default: 8 for a new network, then 2)"),
        &RATE.help("Each round's first learning rate (default: 0.002, then 0.001; with --from, as to fine-tune)"),
        &train::TEACHING,
        &TC.help("The clock of the tests, in seconds").default("2+0.02"),
        &TEST_NODES,
        &SPRT.help("The bounds of each test").default("0,10"),
        &flags::SPRT_TERMS,
        &TEST_GAMES,
        &BOOK.help("The openings of the tests (default: generated)"),
        &SEED,
        &JOBS,
        &OUT,
        &FORMS,
    ],
    examples: &["darkswitch cycle flagship --alone --hidden 512 --nodes 130 --out runs/wide"],
    source: SourceUse::Evaluation(CargoProfile::Release),
    run: driver::run::<Cycle>,
};

struct Cycle {
    rounds: u64,
    /// The best so far, until a round is won.
    player: BasePlayer,
    generator: Settings,
    positions: u64,
    nodes: u64,
    history: u64,
    /// The first round's training, but for that round's games.
    training: TrainingPlan,
    /// Each round's test, but for its players and its seed.
    test: MatchPlan,
    test_limits: Limits,
    book_hash: Option<String>,
}

impl Experiment for Cycle {
    const KIND: Kind = Kind::CYCLE;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        let player = context.base(&args.operands[0])?;
        let mut named = |flag| args.get(flag)?.map(|word: String| context.base(&word)).transpose();
        let (generator, from) = (named(GENERATOR)?, named(FROM)?);
        let generator = generator.unwrap_or_else(|| player.clone());
        selfplay::check_rules(&generator)?;
        let mut learner = player.clone();
        if let Some(from) = &from {
            learner.settings = rounds::with_network_of(&player.settings, &from.settings)?;
        }
        let training = train::plan(args, learner, from.is_some(), &args.operands[1..])?;
        // The generator must be able to take the networks that are to come.
        training.check_player(&generator.settings)?;

        let mut test_limits = Limits::default();
        let (flag, key) = if args.has(TEST_NODES) { ("test-nodes", "nodes") } else { ("tc", "tc") };
        args.read_with(flag, |text| match flags::set_limit(&mut test_limits, key, text) {
            Ok(_) if test_limits == Limits::default() => Err("a test needs a limit".to_owned()),
            result => result,
        })?;
        let test = MatchPlan {
            sprt: flags::sprt(args)?,
            book: context.input_of(args, BOOK)?,
            referee: Referee::adjudicating(),
            ..MatchPlan::new(Vec::new(), args.value(TEST_GAMES)?.next_multiple_of(2))
        };
        let book = test.book.clone().map(|book| player.openings(Some(book), training.method.seed));
        Ok(Self {
            rounds: args.value(ROUNDS)?,
            generator: generator.settings,
            positions: args.value(POSITIONS)?,
            nodes: args.value(NODES)?,
            history: args.value(HISTORY)?,
            book_hash: book.as_ref().map(Openings::load).transpose()?.as_ref().map(Openings::hash),
            player,
            training,
            test,
            test_limits,
        })
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(Some(self.describe()?))
    }

    fn folder_name(&self) -> Result<String> {
        let name = file_name(self.player.settings.name());
        Ok(format!("cycle-{name}-{}", self.describe()?.short_hash()))
    }

    fn work(self, session: &Session) -> Result<Output> {
        self.run(session)
    }
}

impl Cycle {
    fn describe(&self) -> Result<Identity> {
        let Self {
            rounds: _,
            player,
            generator,
            positions,
            nodes,
            history,
            training,
            test,
            test_limits,
            book_hash,
        } = self;
        let record = Record::default()
            .text("player", player.settings.hash())
            .text("generator", generator.hash())
            .text(ENGINE_SOURCE, player.source())
            .bare("positions", positions)
            .bare("nodes", nodes)
            .bare("history", history)
            .table("training", training.as_asked());
        let terms = Record::default()
            .text("limits", test_limits)
            .bare_if("games", test.games)
            .text_if("openings", book_hash.as_ref())
            .then(test.sprt.map(sprt_record).unwrap_or_default());
        Ok(Identity::new(Self::KIND, record.table("test", terms))?)
    }
}
