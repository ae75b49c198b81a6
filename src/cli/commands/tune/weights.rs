//! `darkswitch tune weights`.

use std::path::Path;

use darkswitch::personality::WEIGHTS_FILE;

use super::{DATA, folder_name};
use crate::cli::driver::{Args, Context, Experiment, Flag, Output, Result, Session, number};
use crate::cli::flags::SEED;
use crate::lab::games::player::BuildOptions;
use crate::lab::learning::tuning::Method;
use crate::lab::learning::tuning::weights::{self, Fitted, WeightsPlan, WeightsRun};
use crate::lab::output::{Document, Json, Table};
use crate::lab::store::{Identity, Kind};

pub const EPOCHS: Flag<u32> =
    Flag::new("epochs", "N", "weights: passes over the positions", |text| {
        number(text, 1..=100_000)
    })
    .default("12");
pub const HORIZON: Flag<u32> =
    Flag::new("horizon", "N", "weights: how many positions ahead to judge by", |text| {
        number(text, 1..=1_000_000)
    })
    .default("12");
pub const SPREAD: Flag<u32> =
    Flag::new("spread", "CP", "weights: how far a weight is expected to move", |text| {
        number(text, 1..=10_000)
    })
    .default("20");

pub struct Tuning(WeightsPlan);

impl Experiment for Tuning {
    const KIND: Kind = Kind::TUNING;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        let base = context.base(&args.operands[1])?;
        let fewest = if args.has(DATA) { 0 } else { weights::MIN_GAMES };
        let games = args.read_with("games", |text| number(text, fewest..=weights::MAX_GAMES))?;
        let nodes = args.read_with("nodes", |text| number(text, 1..=1_000_000_000))?;
        let plan = WeightsPlan {
            source: Some(base.source()),
            base,
            games: games.expect("it has a default"),
            nodes: nodes.expect("it has a default"),
            seed: args.value(SEED)?,
            data: args.all(DATA)?,
            method: Method {
                epochs: args.value(EPOCHS)?,
                horizon: args.value(HORIZON)?,
                spread: args.value(SPREAD)?,
            },
        };
        plan.check()?;
        Ok(Self(plan))
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(Some(self.0.identity()?))
    }

    fn folder_name(&self) -> Result<String> {
        Ok(folder_name("weights", self.0.base.settings.hash(), self.0.seed))
    }

    fn adopt(&mut self, stored: &Identity, _: &Path) -> Result {
        self.0.adopt(stored);
        Ok(())
    }

    fn work(self, session: &Session) -> Result<Output> {
        let Self(plan) = &self;
        let jobs = session.jobs.count();
        let mut run = WeightsRun::open(plan, &session.folder)?;
        if run.games_played() < plan.games {
            run.play(
                session.context.build_one(&plan.base.player(), &BuildOptions::default())?,
                jobs,
            )?;
        }
        let Fitted { games, positions, loss_before, loss_after, settings } =
            run.fit(jobs, &session.command)?;
        let personality =
            plan.base.publish(&session.folder, "tuned", &settings, &session.command)?;
        let [weights, personality] = [personality.with_file_name(WEIGHTS_FILE), personality]
            .map(|path| path.display().to_string());
        let table = Table::new(["Positions", &format!("{positions} from {games} games")])
            .with_rows([
                ["Held-out loss", &format!("{loss_before:.5} before, {loss_after:.5} after")],
                ["Weights", &weights],
                ["Personality", &personality],
            ]);
        let counts = Json::document(1).with("games", games).with("positions", positions);
        let losses = counts.with("loss_before", loss_before).with("loss_after", loss_after);
        let json = losses.with("weights", weights).with("personality", personality);
        let mut document = Document::default();
        document.table(table.text_columns([0, 1])).csv_table(Table::of_fields(&json));
        Ok(Output::new(document, json))
    }
}
