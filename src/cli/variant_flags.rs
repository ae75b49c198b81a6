//! The flags that choose the variants of a subject.

use crate::cli::driver::{Args, Failure, Flag, Result, help};
use crate::lab::games::subject::{ChangeKind, PlayerVariant, Subject, SweptKey, read_list};

pub const ONLY: Flag<String> =
    Flag::text("only", "NAME,...", "Only these tables, keys or options").repeatable();
pub const CHANGES: Flag<Vec<ChangeKind>> =
    Flag::new("changes", "KIND,...", "Only these of: off, on, choice, boolean, step", |text| {
        text.split(',').map(str::trim).map(change_kind).collect()
    });
pub const VARY: Flag<String> =
    Flag::text("vary", "KEY=A,B,C", "Sweep this key or option instead; several make a grid")
        .repeatable();

fn change_kind(word: &str) -> std::result::Result<ChangeKind, String> {
    ChangeKind::DERIVED.into_iter().find(|kind| kind.name() == word).ok_or_else(|| {
        let hint = help::did_you_mean(word, ChangeKind::DERIVED.into_iter().map(ChangeKind::name));
        format!("`{word}` is no kind of change{hint}")
    })
}

pub fn sweep(args: &Args, subject: &Subject) -> Result<Vec<SweptKey>> {
    args.read_each("vary", |text| subject.swept(text))
}

/// Those of `variants` that `--only` and `--changes` ask for.
pub fn filtered(
    args: &Args,
    subject: &Subject,
    mut variants: Vec<PlayerVariant>,
) -> Result<Vec<PlayerVariant>> {
    let read = |list: &str| read_list(list, |name| subject.knobs.spelling(name));
    let names = args.read_each("only", read)?.concat();
    let kinds = args.get(CHANGES)?.unwrap_or_default();
    let is_untouched = |name: &&String| !variants.iter().any(|variant| variant.touches(name));
    if let Some(name) = names.iter().find(is_untouched) {
        let why = subject.knobs.why_idle(&subject.base, name);
        let why = why.unwrap_or("it has no set step; --vary KEY=A,B,C tries any values".into());
        return Err(Failure::usage(format!("there is nothing to change in {name}: {why}")));
    } else if variants.is_empty() {
        let name = subject.name();
        return Err(Failure::usage(format!(
            "{name} has no option that is about play; --vary NAME=A,B,C tries any option"
        )));
    }
    variants.retain(|variant| names.is_empty() || names.iter().any(|name| variant.touches(name)));
    variants.retain(|variant| kinds.is_empty() || kinds.contains(&variant.change));
    if variants.is_empty() {
        let kinds = Vec::from_iter(kinds.iter().map(|kind| kind.name())).join(" or ");
        return Err(Failure::usage(format!("no variant is of the kind {kinds}")));
    }
    Ok(variants)
}
