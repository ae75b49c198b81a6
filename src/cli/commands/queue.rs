//! `darkswitch queue`.

use std::path::Path;

use darkswitch::personality::Fingerprint;

use super::r#match::{self, ADJUDICATE, Match};
use crate::cli::driver::{
    self, Args, Command, Context, Experiment, FORMS, JOBS, LOG, OUT, Output, Result, Session,
    SourceUse,
};
use crate::cli::flags::{BOOK, DEPTH, GAMES, MOVETIME, NODES, OPTION, SEED, SPRT, SPRT_TERMS, TC};
use crate::cli::player_flags::{self, FOR};
use crate::lab::experiments::listing::{self, Entry};
use crate::lab::experiments::tournament::Event;
use crate::lab::games::process::interrupt;
use crate::lab::output::{Json, Progress, note};
use crate::lab::store::{Identity, Kind, Record, file_name};

const MAX_CANDIDATES: usize = 64;
/// A test's first turn. Later ones add a quarter to its games, since each turn reads them all.
const FIRST_TURN_GAMES: u64 = 100;

pub const COMMAND: Command = Command {
    name: "queue",
    summary: "Test several candidates against one base, each by SPRT",
    operands: "BASE CANDIDATE...",
    operand_count: 2..=MAX_CANDIDATES + 1,
    details: "All engines are compiled first. The tests then take turns on all the processors, so that one close\n\
              test holds up no other, and a table of verdicts follows. Each is an ordinary match in a folder of\n\
              its own. The same command resumes, and so does `darkswitch resume`.",
    flags: &[
        &SPRT.help("The bounds of each test").default("0,5"),
        &SPRT_TERMS,
        &GAMES.help("Give a test up after this many games"),
        &TC.default("10+0.1"),
        &MOVETIME,
        &NODES,
        &DEPTH,
        &OPTION,
        &FOR,
        &BOOK,
        &SEED,
        &ADJUDICATE.help("End games that both engines call won or drawn"),
        &JOBS,
        &OUT,
        &LOG,
        &FORMS,
    ],
    examples: &[
        "darkswitch queue flagship@HEAD flagship one.toml two.toml --tc 8+0.08 --out runs/night",
    ],
    source: SourceUse::Players,
    run: driver::run::<Queue>,
};

struct Queue {
    base: String,
    tests: Vec<Test>,
}

/// A candidate's match against the base, with the command and the context that would run it alone.
struct Test {
    folder_name: String,
    plan: Match,
    args: Args,
    context: Context,
}

impl Experiment for Queue {
    const KIND: Kind = Kind::QUEUE;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        let unused = context.clone();
        let (base, candidates) = args.operands.split_first().expect("there are operands");
        let players = context.players(&args.operands)?;
        let names = Vec::from_iter(players.iter().map(|player| player.name()));
        let own_flags = args.read_each("for", |text| {
            let (who, setting) = text.split_once(':').ok_or("expected WHO:KEY=VALUE")?;
            Ok::<_, String>((player_flags::find(&names, who.trim())?, setting.to_owned()))
        })?;
        let mut flags = args.keeping(|flag| flag.name != "for").flag_words();
        if !args.has(SPRT) {
            let [elo0, elo1] = args.value(SPRT)?;
            flags.extend(["--sprt".into(), format!("{elo0},{elo1}")]);
        }
        let command = |(number, candidate): (usize, &String)| {
            // In its own match the candidate is the first player, and the base the second.
            let own = own_flags.iter().filter_map(|(who, setting)| {
                let place = [number, 0].iter().position(|player| player == who)?;
                Some(format!("--for={}:{setting}", place + 1))
            });
            let operands = ["--".into(), candidate.clone(), base.clone()];
            let args = Args::parse(
                &r#match::COMMAND,
                &[&flags[..], &Vec::from_iter(own), &operands].concat(),
            )?;
            r#match::check(&args, &mut unused.clone()).map(|()| args)
        };
        let commands = (1..).zip(candidates).map(command).collect::<Result<Vec<_>>>()?;
        // One batch compiles faster, and each match then finds its engines in the cache.
        context.build_players()?;
        context.input_of(args, BOOK)?;
        let test = |(number, args): (usize, Args)| {
            let folder_name = format!("{number}-{}", file_name(players[number].name()));
            let mut context = unused.clone();
            Ok(Test { folder_name, plan: Match::plan(&args, &mut context)?, args, context })
        };
        let tests = (1..).zip(commands).map(test).collect::<Result<_>>()?;
        Ok(Self { base: players[0].name().to_owned(), tests })
    }

    fn identity(&self) -> Result<Option<Identity>> {
        // The id of each test covers the base.
        let Self { base: _, tests } = self;
        let ids = tests.iter().map(|test| test.plan.run.id());
        Ok(Some(Identity::new(Self::KIND, Record::default().texts("tests", ids))?))
    }

    fn folder_name(&self) -> Result<String> {
        let ids = self.tests.iter().map(|test| test.plan.run.id());
        let id = ids.fold(Fingerprint::EMPTY, Fingerprint::with).to_string();
        Ok(format!("queue-{}-{id:.8}", file_name(&self.base)))
    }

    fn adopt(&mut self, _: &Identity, folder: &Path) -> Result {
        for Test { folder_name, plan, .. } in &mut self.tests {
            let folder = folder.join(folder_name);
            Identity::stored(&folder, Kind::MATCH)?
                .map_or(Ok(()), |stored| plan.adopt(&stored, &folder))?;
        }
        Ok(())
    }

    fn work(self, session: &Session) -> Result<Output> {
        let path = session.folder.path();
        let folders = Vec::from_iter(self.tests.iter().map(|test| path.join(&test.folder_name)));
        let mut open = Vec::new();
        for (Test { mut plan, args, context, .. }, folder) in self.tests.into_iter().zip(&folders) {
            let name = &plan.run.manifest().setup.players[0];
            plan.run.warnings().iter().for_each(|warning| note!("warning: {name}: {warning}"));
            let own = Session::open(&mut plan, folder, &args, context)?;
            open.push((plan, own));
        }
        take_turns(open, session)?;
        let entries =
            Vec::from_iter(folders.into_iter().map(|folder| Entry::read(&(folder, Kind::MATCH))));
        let json = Json::document(1).with("folder", path.display().to_string());
        let json = json.with("tests", Json::array(entries.iter().map(Entry::json)));
        Ok(Output::new(listing::table(&entries), json))
    }
}

fn take_turns(mut open: Vec<(Match, Session)>, queue: &Session) -> Result {
    let mut until = 0;
    while !open.is_empty() && !interrupt::requested() {
        until += FIRST_TURN_GAMES.max(until / 8 * 2);
        for (test, session) in std::mem::take(&mut open) {
            let name = &test.run.manifest().setup.players[0];
            let jobs = queue.jobs.of(test.run.threads());
            let mut progress = Progress::new("games", None);
            let (_, is_over) =
                test.run.play_until(&session.folder, jobs, until, &mut |tally, event| {
                    if let Event::Warning(warning) = event {
                        progress.warn([warning]);
                    }
                    progress.update(tally.games(), &format!("{name}: {}", tally.status()));
                })?;
            if is_over { session.finish()? } else { open.push((test, session)) }
        }
    }
    Ok(())
}
