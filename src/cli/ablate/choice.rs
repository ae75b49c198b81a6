//! The flags that choose the variants of a personality.

use darkswitch::personality::{Key, Settings, TABLE};

use crate::cli::{Args, Failure, Flag, Result, help};
use crate::lab::experiments::ablation::variants::{self, Axis, Change, Variant};

pub const ONLY: Flag = Flag::repeated("only", "NAME,...", "Only these tables or keys");
pub const CHANGES: Flag =
    Flag::value("changes", "KIND,...", "Only these of: off, on, choice, boolean, step");
pub const VARY: Flag =
    Flag::repeated("vary", "KEY=A,B,C", "Sweep this key instead; several make a grid");

/// At least one variant, for a command that declares [`ONLY`], [`CHANGES`] and [`VARY`].
pub fn chosen_variants(args: &Args, base: &Settings) -> Result<Vec<Variant>> {
    args.exclusive(&["vary", "only"])?;
    args.exclusive(&["vary", "changes"])?;
    match &axes(args)?[..] {
        [] => filtered(args, base, variants::each_switch(base)),
        axes => variants::grid(base, axes).map_err(Failure::usage),
    }
}

pub fn axes(args: &Args) -> Result<Vec<Axis>> {
    let axis =
        |text| Axis::parse(text).map_err(|why| Failure::usage(format!("--vary {text}: {why}")));
    args.all("vary").into_iter().map(axis).collect()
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

/// Those of `variants` that `--only` and `--changes` ask for.
pub fn filtered(args: &Args, base: &Settings, mut variants: Vec<Variant>) -> Result<Vec<Variant>> {
    let all_names = TABLE.iter().map(|group| group.name).chain(Key::all().map(|key| key.name));
    let names = listed(args, "only", "table or key", &all_names.collect::<Vec<_>>())?;
    let kinds = listed(args, "changes", "kind of change", &Change::DERIVED.map(Change::name))?;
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
