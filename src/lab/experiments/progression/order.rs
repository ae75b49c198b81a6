//! A file that gives a road's steps: one on each line, with `+` or `,` between the changes of one step.

use darkswitch::chess::notation::text::excerpt;
use darkswitch::personality::{Group, Key, Settings, TABLE, nearest};

use super::candidates::{Candidate, Change, Destination};

pub const MAX_ORDER_BYTES: u64 = 1 << 16;
const MAX_STEPS: usize = 200;

/// The steps from `from`. A heuristic has the destination's values, or its defaults if it is off there.
pub fn read_order(
    text: &str,
    from: &Settings,
    destination: &Destination,
) -> Result<Vec<Candidate>, String> {
    let mut destination = destination.clone();
    let mut steps: Vec<Candidate> = Vec::new();
    for (number, line) in (1..).zip(text.split('\n').flat_map(|it| it.trim_end().split('\r'))) {
        let line = line.split('#').next().unwrap_or_default();
        let names = line.split([',', '+']).map(|name| name.trim().trim_matches('"').trim());
        let names = Vec::from_iter(names.filter(|name| !name.is_empty()));
        if names.is_empty() {
            continue;
        } else if steps.len() == MAX_STEPS {
            return Err(format!("an order has at most {MAX_STEPS} steps"));
        }
        let here = steps.last().map_or(from, |step| &step.settings);
        let step = step(&names, here, &mut destination);
        steps.push(step.map_err(|why| format!("line {number}: {why}"))?);
    }
    if steps.is_empty() { Err("it names no step".into()) } else { Ok(steps) }
}

fn step(
    names: &[&str],
    here: &Settings,
    destination: &mut Destination,
) -> Result<Candidate, String> {
    let mut subjects = Vec::new();
    for name in names {
        subjects.push(aim_at(name, &mut destination.settings)?);
    }
    let (changes, unseen) = destination.changes(here);
    let mut wanted: Vec<&Change> = Vec::new();
    for (name, subject) in names.iter().zip(subjects) {
        let is_meant = |change: &&Change| {
            [change.group.name, change.group.family].contains(&subject)
                || change.keys.iter().any(|key| key.name == subject)
        };
        if !changes.iter().any(|change| is_meant(&change)) {
            return Err(match unseen.iter().find(is_meant) {
                Some(_) => format!("games at this limit cannot show what `{name}` does"),
                None => format!("`{name}` changes nothing by now"),
            });
        }
        for change in changes.iter().filter(is_meant) {
            wanted.retain(|earlier| earlier.name != change.name);
            wanted.push(change);
        }
    }
    let step = destination.bundle(here, &changes, &wanted).ok_or("this step cannot act")?;
    // `quiescence` names the heuristic, and `Quiescence` its family.
    let family = family(names[0]).filter(|_| names.len() == 1 && Group::find(names[0]).is_none());
    Ok(Candidate { name: family.map_or(step.name, str::to_owned), ..step })
}

/// Makes sure that `target` has what `name` asks for, and returns the family, table or key that it means.
fn aim_at(name: &str, target: &mut Settings) -> Result<&'static str, String> {
    let mut set = |key: &str, value: &str| {
        *target = target.with_overrides(&[(key, value)]).map_err(|error| error.to_string())?;
        Ok::<_, String>(Key::find(key).expect("the override has found it").name)
    };
    let (table, word) = name.rsplit_once(' ').unwrap_or((name, "on"));
    match (name.split_once('='), Group::find(table.trim())) {
        (Some((key, _)), _) if key.trim() == "search.rules" => {
            Err("no step leads to other rules".into())
        }
        (Some((key, value)), _) => set(key.trim(), value.trim()),
        (_, Some(group)) if ["on", "off", "values"].contains(&word) => {
            let is_on = (word != "off").to_string();
            group.switch().map(|switch| set(switch.name, &is_on)).transpose()?;
            Ok(group.name)
        }
        _ => family(name).or(Key::find(name).map(|key| key.name)).ok_or_else(|| {
            let known = TABLE.iter().map(|group| group.name).chain(Key::all().map(|key| key.name));
            let nearest = nearest(name, known).unwrap_or_default();
            format!("`{}` is no heuristic or key; did you mean `{nearest}`?", excerpt(name))
        }),
    }
}

fn family(name: &str) -> Option<&'static str> {
    TABLE.iter().map(|group| group.family).find(|family| family.eq_ignore_ascii_case(name))
}
