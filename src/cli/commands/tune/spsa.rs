//! `darkswitch tune spsa`.

use std::path::Path;

use super::folder_name;
use crate::cli::driver::{
    Args, Context, Experiment, Failure, Flag, Output, Result, Session, number,
};
use crate::cli::flags::{self, BOOK, GAMES, SEED, SPRT};
use crate::cli::improvement::{DirectMatch, Published};
use crate::cli::player_flags;
use crate::lab::experiments::against_base::AgainstBase;
use crate::lab::experiments::report;
use crate::lab::games::openings::Openings;
use crate::lab::games::player::BuildOptions;
use crate::lab::games::referee::PLIES_PER_GAME;
use crate::lab::games::subject::{Parameter, Reach, Tunable};
use crate::lab::learning::tuning::spsa::{SpsaPlan, SpsaRun};
use crate::lab::output::{Cell, Document, Json, Table, note};
use crate::lab::store::{Identity, Kind};

pub const KEY: Flag<String> =
    Flag::text("key", "KEY", "spsa: a key, table or option to tune (default: all with a step)")
        .repeatable()
        .excludes(&["keys"]);
pub const KEYS: Flag<String> =
    Flag::text("keys", "FILE", "spsa: keys, ranges and gains in OpenBench's format");
pub const PAIRS: Flag<u64> =
    Flag::new("pairs", "N", "spsa: pairs of games in each iteration", |text| {
        number(text, 1..=10_000)
    })
    .default("8");

/// The test of the result is given up after as many games as the tuning, or this many.
const LEAST_TEST_GAMES: u64 = 1000;

pub struct Tuning {
    plan: SpsaPlan,
    /// What `--key` names, unless a file has listed the parameters in full.
    names: Option<Vec<String>>,
    is_resumed: bool,
    /// The test of the result, if there is to be one.
    test: Option<AgainstBase>,
}

impl Experiment for Tuning {
    const KIND: Kind = Kind::TUNING;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        let subject = player_flags::subject(args, context, &args.operands[1])?;
        let limits = flags::limits(args)?;
        let pairs = args.value(PAIRS)?;
        let iterations = args.value(GAMES)?.div_ceil(2 * pairs);
        let seed = args.value(SEED)?;
        let keys = Tunable { subject: &subject, has_clock: limits.tc.is_some() };
        let names = args.all(KEY)?;
        let parameters = match context.input_of(args, KEYS)? {
            Some(path) => keys.listed_in(&path)?,
            None if names.is_empty() => keys.all()?,
            None => keys.named(&names).map_err(Failure::usage)?,
        };
        let book = context.input_of(args, BOOK)?;
        let openings = Openings::load(&subject.openings(book.clone(), seed))?;
        let sprt = flags::sprt(args)?.filter(|_| args.has(SPRT) || subject.personality().is_none());
        let games = (2 * pairs * iterations).max(LEAST_TEST_GAMES);
        let test = sprt.map(|_| AgainstBase { games, sprt, limits, book, seed: !seed });
        openings.warning().inspect(|warning| note!("warning: {warning}"));
        let source = subject.source();
        let plan = SpsaPlan {
            subject,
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
            test,
        })
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(Some(self.plan.identity()?))
    }

    fn folder_name(&self) -> Result<String> {
        Ok(folder_name("spsa", self.plan.subject.base.hash, self.plan.seed))
    }

    /// Which keys a table stands for, and their steps, differ between releases. So a run that may
    /// be of another release goes on with the keys that it has stored.
    fn adopt(&mut self, stored: &Identity, _: &Path) -> Result {
        self.plan.adopt(stored);
        let may_be_older = self.plan.subject.personality().is_some()
            && (self.is_resumed || self.plan.source.is_none());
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
        let subject = &self.plan.subject;
        if !run.is_over() {
            let SpsaPlan { parameters, iterations, pairs, limits, .. } = &self.plan;
            let varied = subject.keys(parameters.iter().map(|parameter| parameter.name.as_str()));
            let moves = (2 * iterations * pairs) as f64 * PLIES_PER_GAME;
            let pace =
                subject.personality().map_or(Ok(0.0), |_| subject.seconds_per_move(*limits))?;
            let options = BuildOptions::default();
            let engine =
                session.context.build_twin(&subject.base.player, &options, varied, moves * pace)?;
            run.play(engine, session.jobs.of(subject.threads))?;
        }
        let tuned = run.tuned()?;
        let published =
            Published::write(subject, &tuned, &run.tuned_parameters(), "tuned", session)?;
        let (mut document, json) = describe(&run, &published);
        let mut tally = None;
        if self.test.is_some() && tuned.reach == Reach::Nothing {
            document.sentence("No value has moved, so there is nothing to test.");
        } else if let Some(terms) = &self.test {
            let test =
                DirectMatch { subject, variant: &tuned, terms, build: &BuildOptions::default() };
            // A longer run has other values, which need a test of their own.
            let folder = session.folder.path().join(format!("test-{}", tuned.hash));
            let tally = tally.insert(test.play("tuned", &folder, 0.0, session)?);
            document.append(report::document(tally).without_csv());
        }
        Ok(Output::new(document, json.with("test", tally.as_ref().map(report::json))))
    }
}

fn are_named_by(parameters: &[Parameter], names: &[String]) -> bool {
    let covers = |name: &str, key: &str| key == name || key.split('.').next() == Some(name);
    let is_named =
        |key: &Parameter| names.is_empty() || names.iter().any(|name| covers(name, &key.name));
    parameters.iter().all(is_named)
        && names.iter().all(|name| parameters.iter().any(|key| covers(name, &key.name)))
}

fn describe(run: &SpsaRun, published: &Published) -> (Document, Json) {
    let row = |(parameter, value): (&Parameter, f64)| {
        let figure = |number: f64| Cell::figure(number, number);
        let exact = format!("{value:.2}");
        [
            Cell::from(&parameter.name),
            figure(parameter.start),
            figure(parameter.rounded(value)),
            Cell::figure(&exact, &exact),
        ]
    };
    let table = Table::new(["Key", "Start", "Tuned", "Exact"]).with_rows(run.values().map(row));
    let games = run.games_played();
    let mut document = Document::from(table);
    let file = published.personality().map(|path| format!(" Personality: {path}"));
    document.sentence(format!("{games} games.{}", file.unwrap_or_default()));
    published.add_options(&mut document);
    let keys = run.values().map(|(parameter, value)| {
        let number = |number: f64| {
            if parameter.is_whole { Json::Integer(number as i128) } else { number.into() }
        };
        let key =
            Json::object().with("key", &parameter.name).with("start", number(parameter.start));
        key.with("tuned", number(parameter.rounded(value))).with("exact", value)
    });
    let json = Json::document(1).with("games", games).with("keys", Json::array(keys));
    (document, published.add_to(json))
}
