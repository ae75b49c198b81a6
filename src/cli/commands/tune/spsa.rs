//! `darkswitch tune spsa`.

use std::path::Path;

use super::folder_name;
use crate::cli::driver::{
    Args, Context, Experiment, Failure, Flag, Output, Result, Session, number,
};
use crate::cli::flags::{self, BOOK, GAMES, SEED};
use crate::lab::games::openings::Openings;
use crate::lab::games::player::BuildOptions;
use crate::lab::learning::tuning::spsa::{SpsaPlan, SpsaRun};
use crate::lab::learning::tuning::{Parameter, TunableKeys};
use crate::lab::output::{Document, Json, Table, note};
use crate::lab::store::{Identity, Kind};

pub const KEY: Flag<String> =
    Flag::text("key", "KEY", "spsa: a key or a table to tune (default: all with a step)")
        .repeatable()
        .excludes(&["keys"]);
pub const KEYS: Flag<String> =
    Flag::text("keys", "FILE", "spsa: keys, ranges and gains in OpenBench's format");
pub const PAIRS: Flag<u64> =
    Flag::new("pairs", "N", "spsa: pairs of games in each iteration", |text| {
        number(text, 1..=10_000)
    })
    .default("8");

pub struct Tuning {
    plan: SpsaPlan,
    /// What `--key` names, unless a file has listed the parameters in full.
    names: Option<Vec<String>>,
    is_resumed: bool,
}

impl Experiment for Tuning {
    const KIND: Kind = Kind::TUNING;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        let base = context.base(&args.operands[1])?;
        let limits = flags::limits(args)?;
        let pairs = args.value(PAIRS)?;
        let iterations = args.value(GAMES)?.div_ceil(2 * pairs);
        let seed = args.value(SEED)?;
        let keys = TunableKeys { settings: &base.settings, has_clock: limits.tc.is_some() };
        let names = args.all(KEY)?;
        let parameters = match context.input_of(args, KEYS)? {
            Some(path) => keys.listed_in(&path)?,
            None if names.is_empty() => keys.all()?,
            None => keys
                .named(&Vec::from_iter(names.iter().map(String::as_str)))
                .map_err(Failure::usage)?,
        };
        let openings = Openings::load(&base.openings(context.input_of(args, BOOK)?, seed))?;
        openings.warning().inspect(|warning| note!("warning: {warning}"));
        let source = Some(base.source());
        let plan = SpsaPlan {
            base,
            source,
            parameters,
            first_iterations: iterations,
            iterations,
            pairs,
            limits,
            openings,
            seed,
        };
        Ok(Self {
            plan,
            names: (!args.has(KEYS)).then_some(names),
            is_resumed: context.resumed.is_some(),
        })
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(Some(self.plan.identity()?))
    }

    fn folder_name(&self) -> Result<String> {
        Ok(folder_name("spsa", &self.plan.base, self.plan.seed))
    }

    /// Which keys a table stands for, and their steps, differ between releases. So a run that may
    /// be of another release goes on with the keys that it has stored.
    fn adopt(&mut self, stored: &Identity, _: &Path) -> Result {
        self.plan.adopt(stored);
        let may_be_older = self.is_resumed || self.plan.source.is_none();
        if let Some(names) = self.names.as_ref().filter(|_| may_be_older)
            && let Some(parameters) = self.plan.stored_parameters(stored)
            && are_named_by(&parameters, names)
        {
            self.plan.parameters = parameters;
        }
        Ok(())
    }

    fn lengthen(&mut self, stored: &Identity) {
        self.plan.lengthen(stored);
    }

    fn work(self, session: &Session) -> Result<Output> {
        let mut run = SpsaRun::open(&self.plan, &session.folder)?;
        if !run.is_over() {
            let live = BuildOptions { live: true, ..BuildOptions::default() };
            run.play(
                session.context.build_one(&self.plan.base.player(), &live)?,
                session.jobs.count(),
            )?;
        }
        let personality =
            self.plan.base.publish(&session.folder, "tuned", &run.tuned()?, &session.command)?;
        Ok(output(&run, personality.display().to_string()))
    }
}

fn are_named_by(parameters: &[Parameter], names: &[String]) -> bool {
    let covers = |name: &str, key: &str| key == name || key.split('.').next() == Some(name);
    let is_named =
        |key: &Parameter| names.is_empty() || names.iter().any(|name| covers(name, key.name));
    parameters.iter().all(is_named)
        && names.iter().all(|name| parameters.iter().any(|key| covers(name, key.name)))
}

fn output(run: &SpsaRun, personality: String) -> Output {
    let row = |(Parameter { name, start, .. }, value): (&Parameter, f64)| {
        [
            name.to_string(),
            start.to_string(),
            (value.round() as i32).to_string(),
            format!("{value:.2}"),
        ]
    };
    let table = Table::new(["Key", "Start", "Tuned", "Exact"]).with_rows(run.values().map(row));
    let games = run.games_played();
    let mut document = Document::from(table);
    document.sentence(format!("{games} games. Personality: {personality}"));
    let keys = run.values().map(|(parameter, value)| {
        let key = Json::object().with("key", parameter.name).with("start", parameter.start);
        key.with("tuned", value.round() as i32).with("exact", value)
    });
    let json = Json::document(1).with("games", games).with("keys", Json::array(keys));
    Output::new(document, json.with("personality", personality))
}
