//! Values that the user has chosen, and the grid of their combinations.

use std::collections::HashMap;

use super::{ChangeKind, PlayerVariant, Subject};

const MAX_SWEPT_KEYS: usize = 4;
const MAX_GRID: usize = 1000;
/// A name in a list may hold this many commas.
const MAX_COMMAS: usize = 8;

/// One key or option of a sweep, and the values that it takes.
#[derive(Clone, Debug)]
pub struct SweptKey {
    pub name: String,
    pub values: Vec<String>,
}

/// Reads items that commas separate and may also be part of. Each is the longest run that `read` takes.
pub fn read_list<T>(
    text: &str,
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let pieces = Vec::from_iter(text.split(','));
    let mut items = Vec::new();
    let mut rest = &pieces[..];
    while let [first, ..] = rest {
        let joined = |length: usize| Some((read(rest[..length].join(",").trim()).ok()?, length));
        let longer = (2..=rest.len().min(MAX_COMMAS + 1)).rev().find_map(joined);
        let (item, length) = longer.map_or_else(|| read(first.trim()).map(|item| (item, 1)), Ok)?;
        items.push(item);
        rest = &rest[length..];
    }
    Ok(items)
}

impl Subject {
    /// Reads `NAME=A,B,C`.
    pub fn swept(&self, text: &str) -> Result<SweptKey, String> {
        let (name, list) = text.split_once('=').ok_or("expected KEY=A,B,C")?;
        if list.split(',').count() > MAX_GRID {
            return Err(format!("there are more than {MAX_GRID} values"));
        }
        let read = |value: &str| Ok((self.knobs.check(name.trim(), value)?, value.to_owned()));
        // A text would take the whole list as one value, so commas are part of one only if they must be.
        let plain = list.split(',').map(str::trim).map(read).collect::<Result<Vec<_>, String>>();
        let (mut names, values): (Vec<_>, Vec<_>) =
            plain.or_else(|_| read_list(list, read))?.into_iter().unzip();
        match values.iter().enumerate().find(|&(at, value)| values[..at].contains(value)) {
            Some((_, value)) => Err(format!("{value} is given twice")),
            None => Ok(SweptKey { name: names.swap_remove(0), values }),
        }
    }

    /// Every combination of the keys' values; the last key varies fastest.
    pub fn grid(&self, sweep: &[SweptKey]) -> Result<Vec<PlayerVariant>, String> {
        if sweep.len() > MAX_SWEPT_KEYS {
            return Err(format!("at most {MAX_SWEPT_KEYS} keys can vary at once"));
        } else if sweep.iter().map(|swept| swept.values.len()).product::<usize>() > MAX_GRID {
            return Err(format!("the grid has more than {MAX_GRID} points"));
        }
        let mut points = vec![Vec::new()];
        for (index, SweptKey { name, values }) in sweep.iter().enumerate() {
            if sweep[..index].iter().any(|earlier| earlier.name == *name) {
                return Err(format!("{name} is varied twice"));
            }
            let extend = |point: Vec<_>| {
                values
                    .iter()
                    .map(move |value| [point.clone(), vec![(name.clone(), value.clone())]].concat())
            };
            points = points.into_iter().flat_map(extend).collect();
        }
        let mut variants = Vec::new();
        let mut players = HashMap::from([(self.base.hash, self.base.player.clone())]);
        for overrides in points {
            let variant = self.knobs.variant(ChangeKind::Sweep, overrides)?;
            // Equal engines take one name, and so share a binary.
            let player = players.entry(variant.hash).or_insert(variant.player).clone();
            variants.push(PlayerVariant { player, ..variant });
        }
        for SweptKey { name, .. } in sweep {
            let reasons = variants.iter().map(|variant| self.knobs.why_idle(variant, name));
            if let Some([reason, ..]) = reasons.collect::<Option<Vec<_>>>().as_deref() {
                return Err(format!("varying {name} has no effect: {reason}"));
            }
        }
        Ok(variants)
    }
}
