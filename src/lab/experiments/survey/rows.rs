//! From the variants that the user chose to the rows of a survey.

use darkswitch::personality::{Key, Kind, Modifier, Settings, Value};
use darkswitch::uci::changeable_keys;

use super::model::RowIndex;
use super::plan::{Row, RowRole};
use crate::lab::experiments::variants::{self, ChangeKind, PlayerVariant, SweptKey};
use crate::lab::games::pool::Options;

const PLACEBOS: usize = 3;
/// The fit inverts a matrix with twice as many columns as there are rows.
const MAX_ROWS: usize = 500;
/// A number moves by at least this share of itself, or games could not tell the difference.
const LEAST_STEP_PERCENT: i32 = 30;

/// Every single change of `base`. Margins and scales go down, up, and back to their defaults.
pub fn each_change(base: &Settings) -> Vec<PlayerVariant> {
    let mut all = variants::each_switch(base);
    all.retain(|variant| variant.overrides[0].0.tuning_step().is_none());
    for key in Key::all().filter(|key| base.why_idle(key).is_none()) {
        let (Some(step), Kind::Int { min, max }, Value::Int(now), Value::Int(default)) =
            (key.tuning_step(), key.kind, base.value(key), &key.default)
        else {
            continue;
        };
        let steps =
            (now.abs() * LEAST_STEP_PERCENT / 100 / step).max(if step == 1 { 1 } else { 2 });
        let step = steps * step;
        let mut values = vec![(now - step).max(min), (now + step).min(max)];
        values.extend(((default - now).abs() > step).then_some(default));
        let values = values.into_iter().filter(|&value| value != now);
        all.extend(
            values.filter_map(|value| single(base, ChangeKind::Step, key, &value.to_string()).ok()),
        );
    }
    all.sort_by_key(|variant| Key::all().position(|key| key == variant.overrides[0].0));
    all
}

fn single(
    base: &Settings,
    change: ChangeKind,
    key: &'static Key,
    value: &str,
) -> Result<PlayerVariant, String> {
    let settings = base.with_overrides(&[(key.name, value)])?;
    Ok(PlayerVariant { change, overrides: vec![(key, value.to_owned())], settings })
}

/// A row for each value but the base's own.
pub fn along(
    base: &Settings,
    SweptKey { key, values }: &SweptKey,
) -> Result<Vec<PlayerVariant>, String> {
    let all = values.iter().map(|value| single(base, ChangeKind::Sweep, key, value));
    let mut all = all.collect::<Result<Vec<_>, _>>()?;
    all.retain(|variant| variant.settings.hash() != base.hash());
    if all.is_empty() {
        let name = base.name();
        let value = base.value(key);
        return Err(format!("{} would never vary: it is {value} in {name} already", key.name));
    }
    Ok(all)
}

/// The rows, those that are played first, and the variant behind each that has one.
pub fn build(
    base: &Settings,
    mut variants: Vec<PlayerVariant>,
    charges_speed: bool,
) -> Result<(Vec<Row>, Vec<Option<PlayerVariant>>), String> {
    let mut seen = std::collections::HashSet::new();
    variants.retain(|variant| seen.insert(variant.settings.hash()));
    if variants.len() > MAX_ROWS {
        return Err(format!("{} rows are more than the limit of {MAX_ROWS}", variants.len()));
    }
    let (played, others): (Vec<_>, Vec<_>) = variants
        .into_iter()
        .partition(|variant| role(base, variant, charges_speed) == RowRole::Played);
    let describe = |variant: &PlayerVariant| {
        let (key, value) = &variant.overrides[0];
        let conflicts = (0..).zip(&played).filter(|(_, other)| clash(base, variant, other));
        let role = role(base, variant, charges_speed);
        let number = |settings: &Settings| match settings.value(key) {
            Value::Int(number) if base.why_idle(key).is_none() => Some(number),
            _ => None,
        };
        Row {
            name: variant.label(),
            change: variant.change.name().to_owned(),
            key: key.name.to_owned(),
            value: value.clone(),
            numbers: number(base).zip(number(&variant.settings)).map(Into::into),
            family: key.group().family.to_owned(),
            conflicts: conflicts.filter(|_| role == RowRole::Played).map(|(row, _)| row).collect(),
            dependents: variant.dependents(base).into_iter().map(str::to_owned).collect(),
            role,
        }
    };
    let controls = (1..=PLACEBOS).map(Row::placebo).chain(charges_speed.then(Row::node_doubling));
    let described = |variant: &PlayerVariant| (describe(variant), Some(variant.clone()));
    let rows = played.iter().map(described).chain(controls.map(|row| (row, None)));
    Ok(rows.chain(others.iter().map(described)).unzip())
}

fn role(base: &Settings, variant: &PlayerVariant, charges_speed: bool) -> RowRole {
    let only = |modifiers| variant.differs_only_in(base, modifiers);
    let is_changeable = |key: &Key| changeable_keys().any(|other| other == key);
    let group = variant.overrides[0].0.group();
    let powerless =
        |settings: &Settings| !settings.is_on(group) || settings.why_powerless(group).is_some();
    if powerless(base) && powerless(&variant.settings) {
        RowRole::Powerless
    } else if only(&[Modifier::ClockOnly]) {
        RowRole::Clock
    } else if only(&[Modifier::SpeedOnly]) {
        if charges_speed { RowRole::Speed } else { RowRole::IgnoredSpeed }
    } else if base.diff(&variant.settings).iter().all(|difference| is_changeable(difference.key)) {
        RowRole::Played
    } else {
        RowRole::Structural
    }
}

/// Whether one change would undo the other, or leave it with no effect.
fn clash(base: &Settings, one: &PlayerVariant, other: &PlayerVariant) -> bool {
    let idles = |variant: &PlayerVariant, victim: &PlayerVariant| {
        let key = victim.overrides[0].0;
        // Naming a key of a heuristic that is off turns that on.
        let key = key.group().switch().filter(|_| !base.is_on(key.group())).unwrap_or(key);
        variant.settings.why_idle(key).is_some() || variant.settings.value(key) != base.value(key)
    };
    !std::ptr::eq(one, other) && (idles(one, other) || idles(other, one))
}

/// The UCI options that turn the base's live twin into `variant`.
pub fn options(base: &Settings, variant: &PlayerVariant) -> Options {
    let differences = base.diff(&variant.settings).into_iter();
    differences
        .filter_map(|change| Some((change.key.name.to_owned(), change.right?.to_string())))
        .collect()
}

/// The played row that `name` means: its label, or else the one row of a table or key.
pub fn find(rows: &[Row], name: &str) -> Result<RowIndex, String> {
    let named = |test: &dyn Fn(&Row) -> bool| -> Vec<RowIndex> {
        (0..)
            .zip(rows)
            .filter(|(_, row)| row.role == RowRole::Played && test(row))
            .map(|(index, _)| index)
            .collect()
    };
    let switch = format!("{name}.enabled");
    let candidates =
        [named(&|row| row.name == name), named(&|row| row.key == switch || row.key == name)];
    match candidates.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
        Some(&[row]) => Ok(row),
        Some(several) => {
            let names: Vec<_> =
                several.iter().map(|&row| &rows[usize::from(row)].name[..]).collect();
            Err(format!("`{name}` could be {}", names.join(" or ")))
        }
        None => Err(format!("`{name}` is not among the rows that this survey plays")),
    }
}
