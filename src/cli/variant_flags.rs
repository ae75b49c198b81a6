//! The flags that choose the variants of a personality.

use darkswitch::personality::{Key, Settings, TABLE};

use crate::cli::driver::{Args, Failure, Flag, Result, help};
use crate::lab::experiments::variants::{ChangeKind, PlayerVariant, SweptKey};

pub const ONLY: Flag<String> =
    Flag::text("only", "NAME,...", "Only these tables or keys").repeatable();
pub const CHANGES: Flag<String> =
    Flag::text("changes", "KIND,...", "Only these of: off, on, choice, boolean, step");
pub const VARY: Flag<SweptKey> =
    Flag::new("vary", "KEY=A,B,C", "Sweep this key instead; several make a grid", SweptKey::parse)
        .repeatable();

/// The words of a flag's comma-separated values, each of which must be `known`.
fn listed<'a>(args: &Args, flag: &str, kind: &str, known: &[&'a str]) -> Result<Vec<&'a str>> {
    let find = |word: &str| {
        let hint = || help::did_you_mean(word, known.iter().copied());
        known
            .iter()
            .copied()
            .find(|&name| name == word)
            .ok_or_else(|| format!("`{word}` is no {kind}{}", hint()))
    };
    let read = |list: &str| {
        list.split(',').map(str::trim).map(find).collect::<std::result::Result<Vec<_>, _>>()
    };
    Ok(args.read_each(flag, read)?.concat())
}

/// Those of `variants` that `--only` and `--changes` ask for.
pub fn filtered(
    args: &Args,
    base: &Settings,
    mut variants: Vec<PlayerVariant>,
) -> Result<Vec<PlayerVariant>> {
    let all_names = TABLE.iter().map(|group| group.name).chain(Key::all().map(|key| key.name));
    let names = listed(args, "only", "table or key", &all_names.collect::<Vec<_>>())?;
    let kinds =
        listed(args, "changes", "kind of change", &ChangeKind::DERIVED.map(ChangeKind::name))?;
    if let Some(name) =
        names.iter().find(|name| !variants.iter().any(|variant| variant.touches(name)))
    {
        let key = Key::all().find(|key| key.name == *name || key.group().name == *name);
        let why = key.and_then(|key| base.why_idle(key));
        let why =
            why.unwrap_or("variant has no set step; --vary KEY=A,B,C tries any values".into());
        return Err(Failure::usage(format!("there is nothing to change in {name}: {why}")));
    }
    variants.retain(|variant| names.is_empty() || names.iter().any(|name| variant.touches(name)));
    variants.retain(|variant| kinds.is_empty() || kinds.contains(&variant.change.name()));
    if variants.is_empty() {
        return Err(Failure::usage(format!("no variant is of the kind {}", kinds.join(" or "))));
    }
    Ok(variants)
}
