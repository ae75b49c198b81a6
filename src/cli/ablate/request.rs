//! What the command line asks of an ablation, checked before anything is compiled.

use std::fs::File;
use std::path::{Path, PathBuf};

use darkswitch::chess::Depth;
use darkswitch::personality::{Key, Settings, TABLE};

use crate::cli::{Args, Failure, Result, help, r#match, show};
use crate::lab::ablation::games::{self, Terms};
use crate::lab::ablation::variants::{self, Axis, Change, Variant};
use crate::lab::ablation::workload::Workload;
use crate::lab::player::Player;
use crate::lab::tournament::Limits;

const DEFAULT_CAP: u64 = 6;
const DEFAULT_NODES: u64 = 20_000;

pub struct Request {
    pub base: Settings,
    pub axes: Vec<Axis>,
    pub variants: Vec<Variant>,
    pub workload: Workload,
    pub depth: Option<u32>,
    pub rounds: usize,
    pub cap: u64,
    pub terms: Option<Terms>,
    pub jobs: usize,
    pub folder: PathBuf,
}

impl Request {
    pub fn read(args: &Args) -> Result<Self> {
        args.exclusive(&["vary", "only"])?;
        args.exclusive(&["vary", "changes"])?;
        needs(args, "suite", &["first"])?;
        needs(args, "games", &["tc", "movetime", "nodes", "book", "seed", "option"])?;
        let base = Player::personality(&args.operands()[0])?;
        show::notes(&base);
        let axis =
            |text| Axis::parse(text).map_err(|why| Failure::usage(format!("--vary {text}: {why}")));
        let axes = args.all("vary").into_iter().map(axis).collect::<Result<Vec<_>>>()?;
        let variants = if axes.is_empty() {
            chosen_variants(args, &base)?
        } else {
            variants::grid(&base, &axes).map_err(Failure::usage)?
        };
        let first = args.number("first", 2..=u32::MAX as usize)?.unwrap_or(usize::MAX);
        let own_folder = || Path::new("runs").join(format!("ablate-{}", games::folder_name(&base)));
        Ok(Self {
            depth: args.number("depth", 1..=Depth::MAX.0 as u32)?,
            rounds: args.number("rounds", 1..=1000)?.unwrap_or(1),
            cap: args.number("cap", 2..=1_000_000)?.unwrap_or(DEFAULT_CAP),
            terms: terms(args)?,
            jobs: args.jobs()?,
            folder: args.path("out").map_or_else(own_folder, Path::to_owned),
            workload: match args.path("suite") {
                Some(path) => Workload::suite(&base, path, first)?,
                None => Workload::bench(&base),
            },
            base,
            axes,
            variants,
        })
    }
}

fn needs(args: &Args, needed: &str, flags: &[&str]) -> Result {
    match flags.iter().find(|flag| args.has(flag) && !args.has(needed)) {
        Some(flag) => Err(Failure::usage(format!("--{flag} needs --{needed}"))),
        None => Ok(()),
    }
}

/// The words of a flag's comma-separated values, each of which must be `known`.
fn listed<'a>(args: &'a Args, flag: &str, kind: &str, known: &[&str]) -> Result<Vec<&'a str>> {
    let check = |word: &'a str| {
        let hint = || help::did_you_mean(word, known.iter().copied());
        let unknown = || Failure::usage(format!("--{flag}: `{word}` is no {kind}{}", hint()));
        known.contains(&word).then_some(word).ok_or_else(unknown)
    };
    args.all(flag).into_iter().flat_map(|list| list.split(',')).map(str::trim).map(check).collect()
}

fn chosen_variants(args: &Args, base: &Settings) -> Result<Vec<Variant>> {
    let all_names = TABLE.iter().map(|group| group.name).chain(Key::all().map(|key| key.name));
    let names = listed(args, "only", "table or key", &all_names.collect::<Vec<_>>())?;
    let kinds = listed(args, "changes", "kind of change", &Change::DERIVED.map(Change::name))?;
    let mut variants = variants::each_switch(base);
    if let Some(name) = names.iter().find(|name| !variants.iter().any(|it| it.touches(name))) {
        let key = Key::all().find(|key| key.name == *name || key.group().name == *name);
        let why = key.and_then(|key| base.why_idle(key));
        let why = why.unwrap_or("it has no set step; --vary KEY=A,B,C tries any values".into());
        return Err(Failure::usage(format!("there is nothing to change in {name}: {why}")));
    }
    variants.retain(|it| names.is_empty() || names.iter().any(|name| it.touches(name)));
    variants.retain(|it| kinds.is_empty() || kinds.contains(&it.change.name()));
    if variants.is_empty() {
        return Err(Failure::usage(format!("no variant is of the kind {}", kinds.join(" or "))));
    }
    Ok(variants)
}

fn terms(args: &Args) -> Result<Option<Terms>> {
    let Some(games) = args.number("games", 2..=10_000_000)? else { return Ok(None) };
    let games = u64::next_multiple_of(games, 2);
    // Games to a fixed depth would hide what pruning is for, so `--depth` is the searches' alone.
    let mut limits = Limits { depth: None, ..r#match::limits(args)? };
    if limits.tc.is_none() && limits.movetime.is_none() {
        limits.nodes.get_or_insert(DEFAULT_NODES);
    }
    let (options, seed) = (r#match::options(args)?, r#match::seed(args)?);
    let book = args.path("book").map(Path::to_owned);
    if let Some(path) = &book {
        File::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    }
    Ok(Some(Terms { games, limits, options, seed, book }))
}
