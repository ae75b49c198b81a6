//! What the command line asks of an ablation, checked before anything is compiled.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use darkswitch::chess::Depth;
use darkswitch::personality::Settings;

use super::choice::axes;
use super::chosen_variants;
use super::folders::Folders;
use crate::cli::{Args, Failure, Result, r#match, show, suite};
use crate::lab::experiments::ablation::games::Terms;
use crate::lab::experiments::ablation::variants::{Axis, Variant};
use crate::lab::experiments::ablation::workload::Workload;
use crate::lab::experiments::tournament::Shard;
use crate::lab::games::player::Player;
use crate::lab::games::referee::Limits;
use crate::lab::store::file_name;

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
    pub cpu: Option<String>,
    pub folders: Folders,
}

impl Request {
    pub fn read(args: &Args) -> Result<Self> {
        needs(args, "suite", &["first", "skip-bad-lines"])?;
        needs(args, "games", &["tc", "movetime", "nodes", "book", "seed", "option"])?;
        let base = Player::personality(&args.operands()[0])?;
        show::notes(&base);
        let (mut axes, mut variants) = (axes(args)?, chosen_variants(args, &base)?);
        let first = args.number("first", 2..=u32::MAX as usize)?.unwrap_or(usize::MAX);
        let default = Path::new("runs").join(format!("ablate-{}", file_name(base.name())));
        let folders = Folders::new(args, default)?;
        if let Some(shard) = folders.shard {
            keep_share(&mut variants, shard);
            axes.clear();
        }
        Ok(Self {
            depth: args.number("depth", 1..=Depth::MAX.0 as u32)?,
            rounds: args.number("rounds", 1..=1000)?.unwrap_or(1),
            cap: args.number("cap", 2..=1_000_000)?.unwrap_or(DEFAULT_CAP),
            terms: terms(args)?,
            jobs: args.jobs()?,
            cpu: args.text("cpu").map(str::to_owned),
            folders,
            workload: match args.path("suite") {
                Some(path) => {
                    let mut problems = suite::read(args, path, true)?.problems;
                    problems.truncate(first);
                    Workload::suite(&base, path, problems)?
                }
                None => Workload::bench(&base),
            },
            base,
            axes,
            variants,
        })
    }
}

/// Shards take the variants in turn. Equal engines share one match, so they go to the same shard.
fn keep_share(variants: &mut Vec<Variant>, Shard { index, count }: Shard) {
    let mut turns = HashMap::new();
    variants.retain(|variant| {
        let next = turns.len() as u64;
        *turns.entry(variant.settings.hash().0).or_insert(next) % count == index - 1
    });
}

fn needs(args: &Args, needed: &str, flags: &[&str]) -> Result {
    match flags.iter().find(|flag| args.has(flag) && !args.has(needed)) {
        Some(flag) => Err(Failure::usage(format!("--{flag} needs --{needed}"))),
        None => Ok(()),
    }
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
