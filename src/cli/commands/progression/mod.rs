//! `darkswitch progression`.

mod arena;

use std::path::PathBuf;

use darkswitch::chess::notation::text;
use darkswitch::personality::{Settings, one_line};

use super::survey::{DEPTH, IGNORE_SPEED, MOVETIME, TC};
use crate::cli::driver::{
    self, Args, Command, Context, Experiment, FORMS, Failure, Flag, HTML, JOBS, OUT, Output,
    Result, SVG, Session, SourceUse, choice, number,
};
use crate::cli::flags::{BOOK, GAMES, SEED};
use crate::lab::experiments::progression::{
    Budget, Destination, MAX_ORDER_BYTES, Only, Road, Route, read_order, walk,
};
use crate::lab::experiments::survey::Limit;
use crate::lab::games::openings::Openings;
use crate::lab::games::player::BasePlayer;
use crate::lab::games::process::interrupt;
use crate::lab::output::note;
use crate::lab::store::{ENGINE_SOURCE, Identity, Kind, Record, file_name};
use arena::RunArena;

const DEFAULT_GAMES_PER_STEP: u64 = 4000;

const NODES: Flag<Vec<Limit>> = super::survey::NODES
    .help("FROM's nodes a move; a slower step gets fewer")
    .placeholder("N")
    .default("2000");
const STEPS: Flag<usize> =
    Flag::new("steps", "N", "Stop after this many steps", |text| number(text, 1..=1000));
const ORDER: Flag<String> =
    Flag::text("order", "FILE", "Measure the steps that this file lists, one on each line");
const ONLY: Flag<Only> = Flag::new("only", "KIND", "Keep to `search` or to `eval`", |text| {
    choice(text, &[Only::Search, Only::Eval].map(|only| (only.name(), only)))
})
.excludes(&["order"]);

pub const COMMAND: Command = Command {
    name: "progression",
    summary: "Find which heuristic to add next, and what it gains",
    operands: "FROM [TO]",
    operand_count: 1..=2,
    details: "Walks from one personality towards another, which is `flagship` unless given. At each step a\n\
              survey finds the best of what FROM still lacks, and fresh games of compiled engines measure it.\n\
              Each step is written as a personality. The same command resumes. docs/progression.md explains\n\
              the method.",
    flags: &[
        &STEPS,
        &ORDER,
        &ONLY,
        &NODES,
        &DEPTH.help("Play to this depth instead").placeholder("PLIES"),
        &MOVETIME.help("Play with this time for a move instead").placeholder("MS"),
        &TC.help("Play on this clock instead").placeholder("CLOCK"),
        &IGNORE_SPEED.help("Play at equal nodes"),
        &GAMES.help("The most games in all (default: 4000 a step)"),
        &BOOK,
        &SEED,
        &JOBS,
        &OUT,
        &HTML,
        &SVG.help("Also write the plot of the gains"),
        &FORMS,
    ],
    examples: &[
        "darkswitch progression mine.toml --steps 1",
        "darkswitch progression starter --only search --games 50000 --html road.html",
        "darkswitch progression starter darkthought --order steps.txt --tc 1+0.01",
    ],
    source: SourceUse::Table,
    run: driver::run::<Progression>,
};

pub struct Progression {
    from: BasePlayer,
    destination: Destination,
    route: Route,
    games: u64,
    budget: Budget,
    limit: Limit,
    charges_speed: bool,
    book: Option<PathBuf>,
    openings: Openings,
    seed: u64,
}

impl Experiment for Progression {
    const KIND: Kind = Kind::PROGRESSION;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        let limit = limit(args)?;
        let from = context.base(&args.operands[0])?;
        let to = context.base(args.operands.get(1).map_or("flagship", String::as_str))?;
        if from.rules() != to.rules() {
            let [one, other] = [&from, &to].map(|it| (it.settings.name(), it.rules().name()));
            return Err(Failure::usage(format!(
                "{} plays {}, and {} plays {}, so no road leads from one to the other",
                one.0, one.1, other.0, other.1
            )));
        }
        let charges_speed = limit.nodes().is_some() && !args.has(IGNORE_SPEED);
        let destination = Destination {
            settings: to.settings,
            only: args.get(ONLY)?,
            has_clock: matches!(limit, Limit::Clock(_)),
            counts_speed: charges_speed || limit.is_timed(),
        };
        let route = route(args, context, &from.settings, &destination)?;
        let (steps, candidates) = route.outlook(&from.settings, &destination);
        if candidates == 0 {
            return Err(Failure::usage(why_no_step(&from.settings, &destination)));
        }
        let games = args.get(GAMES)?.unwrap_or(DEFAULT_GAMES_PER_STEP * steps as u64);
        let budget = Budget::new(games, steps, candidates).map_err(Failure::usage)?;
        let seed = args.value(SEED)?;
        let book = context.input_of(args, BOOK)?;
        let openings = Openings::load(&from.openings(book.clone(), seed))?;
        openings.warning().iter().for_each(|warning| note!("warning: {warning}"));
        Ok(Self {
            from,
            destination,
            route,
            games,
            budget,
            limit,
            charges_speed,
            book,
            openings,
            seed,
        })
    }

    fn identity(&self) -> Result<Option<Identity>> {
        let Self {
            from,
            destination: Destination { settings: to, only, has_clock: _, counts_speed: _ },
            route,
            games,
            budget: _,
            limit,
            charges_speed,
            book: _,
            openings,
            seed,
        } = self;
        let record = Record::default()
            .text("from", from.settings.hash())
            .text("to", to.hash())
            .text(ENGINE_SOURCE, from.source())
            .text_if("only", only.map(Only::name))
            .bare("games", games)
            .text("limits", limit)
            .bare("charges_speed", charges_speed)
            .text("book", openings.name())
            .text("openings", openings.hash())
            .text("seed", seed);
        let record = match route {
            Route::Surveyed { most_steps } => record.bare("steps", most_steps),
            Route::Given(steps) => record.texts("order", steps.iter().map(|it| it.settings.hash())),
        };
        Ok(Some(Identity::new(Self::KIND, record)?))
    }

    fn folder_name(&self) -> Result<String> {
        let hash = self.identity()?.map(|identity| identity.short_hash()).unwrap_or_default();
        Ok(format!("progression-{}-{hash}", file_name(self.from.settings.name())))
    }

    fn work(self, session: &Session) -> Result<Output> {
        let speed = match self.limit {
            _ if self.charges_speed => ", each step charged for its speed",
            Limit::Nodes(_) => ", equal nodes",
            _ => "",
        };
        let mut road = Road {
            folder: session.folder.path().to_owned(),
            from: self.from.settings.name().to_owned(),
            to: self.destination.settings.name().to_owned(),
            conditions: format!("{}{speed}; openings: {}", self.limit, self.openings.name()),
            command: session.command.clone(),
            ..Road::default()
        };
        let mut arena = RunArena::new(&self, session, &road)?;
        let ends = (&self.from.settings, &self.destination);
        match walk(&mut arena, &mut road, ends, &self.route, self.budget) {
            Ok(()) => arena.save(&road)?,
            Err(error) if !interrupt::requested() => return Err(error.into()),
            Err(_) => {}
        }
        Ok(Output::new(road.document(), road.json()).with_plot(road.plot()).after_games(road.games))
    }
}

fn limit(args: &Args) -> Result<Limit> {
    let mut limits = Vec::new();
    for flag in [NODES, DEPTH, MOVETIME, TC] {
        limits.extend(args.all(flag)?.concat());
    }
    match limits[..] {
        [] => Ok(args.value(NODES)?[0]),
        [limit] if limit.is_timed() && args.has(IGNORE_SPEED) => {
            Err(Failure::usage("on a clock speed charges itself, so it cannot be ignored"))
        }
        [limit] => Ok(limit),
        _ => Err(Failure::usage("a road has one limit, since another might give another order")),
    }
}

fn route(
    args: &Args,
    context: &mut Context,
    from: &Settings,
    destination: &Destination,
) -> Result<Route> {
    let most_steps = args.get(STEPS)?.unwrap_or(1000);
    let Some(path) = context.input_of(args, ORDER)? else {
        return Ok(Route::Surveyed { most_steps });
    };
    let mut steps = read_order(&text::read(&path, MAX_ORDER_BYTES)?, from, destination)
        .map_err(|why| format!("{}: {why}", one_line(&path.to_string_lossy())))?;
    steps.truncate(most_steps);
    Ok(Route::Given(steps))
}

fn why_no_step(from: &Settings, destination: &Destination) -> String {
    let names = format!("{} and {}", from.name(), destination.settings.name());
    let (_, unseen) = destination.changes(from);
    match destination.only {
        _ if from.hash() == destination.settings.hash() => {
            format!("{names} are the same personality, so there is nothing to add")
        }
        Some(only) if unseen.is_empty() => {
            format!("{names} differ in nothing that --only {} can take", only.name())
        }
        _ => format!(
            "{names} differ only in what games at this limit cannot show: {}",
            Vec::from_iter(unseen.iter().map(|change| &change.name[..])).join(", ")
        ),
    }
}
