//! From the variants that the user chose to the rows of a survey.

use std::collections::HashSet;

use super::limit::Limit;
use super::model::RowIndex;
use super::plan::{Row, RowRole};
use crate::lab::games::subject::{
    ChangeKind, Parameter, PlayerVariant, Reach, Subject, SweptKey, read_list,
};

const PLACEBOS: usize = 3;
/// The fit inverts a matrix with twice as many columns as there are rows.
const MAX_ROWS: usize = 500;
const MAX_GROUP_NAME_BYTES: usize = 100;
/// A parameter's last nudge in SPSA is too slight for one row, which moves it this many times as far.
const NUDGES_IN_STEP: f64 = 4.0;

/// A row for each value but the base's own.
pub fn along(subject: &Subject, swept: &SweptKey) -> Result<Vec<PlayerVariant>, String> {
    let mut all = subject.grid(std::slice::from_ref(swept))?;
    all.retain(|variant| variant.reach != Reach::Nothing);
    if all.is_empty() {
        let SweptKey { name, values } = swept;
        let (value, player) = (&values[0], subject.name());
        return Err(format!("{name} would never vary: it is {value} in {player} already"));
    }
    Ok(all)
}

/// A step each way from a listed parameter's start, and that start if the base has another value.
pub fn around(subject: &Subject, parameter: &Parameter) -> Vec<PlayerVariant> {
    let least = if parameter.is_whole { 1.0 } else { 0.0 };
    let step = (NUDGES_IN_STEP * parameter.c_end).max(least);
    let values = [-step, 0.0, step].map(|step| parameter.option(parameter.start + step));
    // A step may cross the other end of a band of depths.
    let all = values
        .into_iter()
        .filter_map(|one| subject.knobs.variant(ChangeKind::Step, vec![one]).ok());
    all.filter(|variant| variant.reach != Reach::Nothing).collect()
}

/// Reads `NAME=CHANGE,CHANGE,...`, whose changes may be named as in `known`.
pub fn group(
    subject: &Subject,
    text: &str,
    known: &[PlayerVariant],
) -> Result<PlayerVariant, String> {
    let (name, list) = text.split_once('=').ok_or("expected NAME=CHANGE,CHANGE,...")?;
    let name = name.trim();
    if !(1..=MAX_GROUP_NAME_BYTES).contains(&name.len()) || name.contains(char::is_control) {
        return Err(format!("a group's name is one line of 1 to {MAX_GROUP_NAME_BYTES} bytes"));
    }
    let members = read_list(list, |member| subject.named(member, known))?;
    let overrides = Vec::from_iter(members.into_iter().flat_map(|member| member.overrides));
    let mut keys = HashSet::new();
    if let Some((key, _)) = overrides.iter().find(|(key, _)| !keys.insert(key)) {
        return Err(format!("{key} is changed twice"));
    }
    let group = subject.knobs.group(name, overrides.clone())?;
    (group.reach != Reach::Nothing).then_some(group).ok_or("the group changes nothing".into())
}

/// The rows, those that are played first, and the variant behind each that has one.
pub fn build(
    subject: &Subject,
    mut variants: Vec<PlayerVariant>,
    limit: Limit,
    charges_speed: bool,
) -> Result<(Vec<Row>, Vec<Option<PlayerVariant>>), String> {
    let mut seen = HashSet::new();
    variants.retain(|variant| variant.change == ChangeKind::Group || seen.insert(variant.hash));
    if variants.len() > MAX_ROWS {
        return Err(format!("{} rows are more than the limit of {MAX_ROWS}", variants.len()));
    }
    let role = |variant: &PlayerVariant| role(variant, limit, charges_speed);
    let (played, others): (Vec<_>, Vec<_>) =
        variants.into_iter().partition(|variant| role(variant) == RowRole::Played);
    let describe = |variant: &PlayerVariant| {
        let role = role(variant);
        let is_rival =
            |other: &PlayerVariant| role == RowRole::Played && subject.clash(variant, other);
        let conflicts = (0..).zip(&played).filter(|(_, other)| is_rival(other));
        let ((key, value), members) = match variant.change {
            ChangeKind::Group => ((variant.name.clone(), String::new()), variant.overrides.clone()),
            _ => (variant.overrides[0].clone(), Vec::new()),
        };
        let row = Row {
            name: variant.name.clone(),
            change: variant.change.name().to_owned(),
            numbers: variant.numbers.filter(|_| members.is_empty()),
            family: variant.family.clone(),
            conflicts: conflicts.map(|(row, _)| row).collect(),
            dependents: variant.dependents.iter().map(|&name| name.to_owned()).collect(),
            key,
            value,
            role,
            members,
        };
        (row, Some(variant.clone()))
    };
    let controls = (1..=PLACEBOS).map(Row::placebo).chain(charges_speed.then(Row::node_doubling));
    let rows = played.iter().map(describe).chain(controls.map(|row| (row, None)));
    let (rows, variants): (Vec<Row>, _) = rows.chain(others.iter().map(describe)).unzip();
    let mut names = HashSet::new();
    match rows.iter().find(|row| !names.insert(&row.name)) {
        Some(row) => Err(format!("two rows would be called `{}`", row.name)),
        None => Ok((rows, variants)),
    }
}

fn role(variant: &PlayerVariant, limit: Limit, charges_speed: bool) -> RowRole {
    match variant.reach {
        _ if variant.is_powerless => RowRole::Powerless,
        Reach::Clock if !matches!(limit, Limit::Clock(_)) => RowRole::Clock,
        Reach::Speed if charges_speed => RowRole::Speed,
        Reach::Speed if !limit.is_timed() => RowRole::IgnoredSpeed,
        _ if variant.options.is_some() => RowRole::Played,
        _ => RowRole::Structural,
    }
}

/// The variant behind a stored row. A control has none.
pub fn restore(subject: &Subject, row: &Row) -> Result<Option<PlayerVariant>, String> {
    let variant = |change| match change {
        ChangeKind::Group => subject.knobs.group(&row.name, row.members.clone()),
        _ => subject.knobs.variant(change, vec![(row.key.clone(), row.value.clone())]),
    };
    ChangeKind::from_name(&row.change).map(variant).transpose()
}

/// The row with one of these `roles` that `name` means: by its own name, or as the one row of a
/// table, key or option.
pub fn find(rows: &[Row], roles: &[RowRole], name: &str) -> Result<RowIndex, String> {
    let named = |test: &dyn Fn(&Row) -> bool| -> Vec<RowIndex> {
        let fitting = (0..).zip(rows).filter(|(_, row)| roles.contains(&row.role) && test(row));
        fitting.map(|(index, _)| index).collect()
    };
    let switch = format!("{name}.enabled");
    let candidates = [
        named(&|row| row.name.eq_ignore_ascii_case(name)),
        named(&|row| row.key == switch || row.key.eq_ignore_ascii_case(name)),
    ];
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
