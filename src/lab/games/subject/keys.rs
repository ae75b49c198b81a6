//! A personality as a subject: its switch table says what each key does, and when.

use darkswitch::personality::{Group, Key, Kind, Modifier, Settings, TABLE, Value};
use darkswitch::uci::{R_END, changeable_keys};

use super::changes::{self, Change};
use super::{ChangeKind, Knobs, Parameter, PlayerVariant, Reach, Steps, label};
use crate::lab::games::player::BasePlayer;
use crate::lab::games::pool::Options;

impl Knobs for BasePlayer {
    fn spelling(&self, name: &str) -> Result<String, String> {
        if Group::find(name).is_none() && !name.contains('.') {
            // A file with an unknown table fails with the nearest spelling.
            let complaint = Settings::default().set(&format!("{name}.enabled"), "true").err();
            return Err(complaint.map_or(format!("`{name}` is no table or key"), String::from));
        }
        Group::find(name)
            .map_or_else(|| Ok(key(name)?.name), |group| Ok(group.name))
            .map(Into::into)
    }

    fn check(&self, name: &str, value: &str) -> Result<String, String> {
        Settings::default().set(name, value)?;
        match key(name)?.name {
            "search.rules" => Err("engines of different games cannot be compared".into()),
            name => Ok(name.into()),
        }
    }

    fn label(&self, name: &str, value: &str) -> String {
        match (Key::find(name).filter(|key| key.is_switch()), value) {
            (Some(key), "true") => format!("{} on", key.group().name),
            (Some(key), "false") => format!("{} off", key.group().name),
            _ => format!("{name}={value}"),
        }
    }

    fn variant(&self, change: ChangeKind, overrides: Options) -> Result<PlayerVariant, String> {
        let settings = at_point(&self.settings, &overrides)?;
        Ok(self.describe(change, overrides, settings))
    }

    fn group(&self, name: &str, overrides: Options) -> Result<PlayerVariant, String> {
        let mut settings = self.settings.clone().named(name);
        for (name, value) in &overrides {
            // As in a file, naming a key of a heuristic that is off turns that on.
            let key = key(name)?;
            let switch = key.group().switch().filter(|_| !self.settings.is_on(key.group()));
            switch.map_or(Ok(()), |switch| settings.set(switch.name, "true"))?;
            settings.set(name, value)?;
        }
        Ok(PlayerVariant {
            name: name.into(),
            ..self.describe(ChangeKind::Group, overrides, settings)
        })
    }

    fn each_change(&self, steps: Steps) -> Vec<PlayerVariant> {
        let all = match steps {
            Steps::Short => changes::each_switch(&self.settings),
            Steps::Wide => changes::each_switch_widely(&self.settings),
        };
        let variant = |Change { kind, key, value, settings }| {
            self.describe(kind, vec![(key.name.to_owned(), value)], settings)
        };
        all.into_iter().map(variant).collect()
    }

    fn left_out(&self) -> Vec<String> {
        Vec::new()
    }

    fn why_idle(&self, variant: &PlayerVariant, name: &str) -> Option<String> {
        let key = Key::all().find(|key| key.name == name || key.group().name == name)?;
        settings_of(variant).why_idle(key)
    }

    fn undoes(&self, one: &PlayerVariant, other: &PlayerVariant) -> bool {
        let [base, changed] = [&self.settings, settings_of(one)];
        keys(&other.overrides).any(|key| {
            // Naming a key of a heuristic that is off turns that on.
            let key = key.group().switch().filter(|_| !base.is_on(key.group())).unwrap_or(key);
            // A key that is idle in the base has its needs met by its own group.
            changed.why_idle(key).is_some() && base.why_idle(key).is_none()
                || changed.value(key) != base.value(key)
        })
    }

    fn parameter(&self, name: &str, has_clock: bool) -> Result<Parameter, String> {
        let key = key(name)?;
        let refuse = |why: &str| Err(format!("cannot tune {}: {why}", key.name));
        let (Kind::Int { min, max }, Value::Int(start)) = (key.kind, self.settings.value(key))
        else {
            return refuse("it is not a number; compare its values with `darkswitch ablate`");
        };
        if !is_changeable(key) {
            return refuse("the live twin cannot change it");
        } else if let Some(why) = self.settings.why_idle(key) {
            return refuse(&why);
        } else if key.has(Modifier::ClockOnly) && !has_clock {
            return refuse("it has no effect without a clock; give --tc");
        }
        let step = key.tuning_step().or(key.step()).unwrap_or((start.abs() / 5).max(1));
        let [start, min, max, step] = [start, min, max, step].map(f64::from);
        let name = key.name.to_owned();
        Ok(Parameter { name, is_whole: true, start, min, max, c_end: step / 2.0, r_end: R_END })
    }

    fn parameters(&self, table: Option<&str>, has_clock: bool) -> Option<Vec<Parameter>> {
        let table = table.map_or(Some(None), |name| Group::find(name).map(Some))?;
        let keys =
            Key::all().filter(|key| table.is_none_or(|table| key.group().name == table.name));
        let mut usable = Vec::from_iter(
            keys.filter_map(|key| Some((key, self.parameter(key.name, has_clock).ok()?))),
        );
        // Counts such as `tt.probes` have only `ablate`'s step, and serve only for lack of margins.
        let has_margins = usable.iter().any(|(key, _)| key.tuning_step().is_some());
        usable
            .retain(|(key, _)| if has_margins { key.tuning_step() } else { key.step() }.is_some());
        Some(usable.into_iter().map(|(_, parameter)| parameter).collect())
    }
}

impl BasePlayer {
    /// The variant that has `settings`, as a group of all the keys in which they differ.
    pub fn group_of(&self, name: &str, settings: &Settings) -> PlayerVariant {
        let differences = self.settings.diff(settings).into_iter();
        let overrides =
            differences.filter_map(|it| Some((it.key.name.to_owned(), it.right?.to_string())));
        let variant =
            self.describe(ChangeKind::Group, overrides.collect(), settings.clone().named(name));
        PlayerVariant { name: name.into(), ..variant }
    }

    /// The variant that has `settings`, which `overrides` have led to.
    pub(super) fn describe(
        &self,
        change: ChangeKind,
        overrides: Options,
        settings: Settings,
    ) -> PlayerVariant {
        let base = &self.settings;
        let differences = base.diff(&settings);
        let all_have = |modifiers: &[Modifier]| {
            differences.iter().all(|one| modifiers.iter().any(|&modifier| one.key.has(modifier)))
        };
        let reaches: [(&[Modifier], _); 4] = [
            (&[], Reach::Nothing),
            (&[Modifier::ClockOnly], Reach::Clock),
            (&[Modifier::SpeedOnly], Reach::Speed),
            (&[Modifier::SpeedOnly, Modifier::ClockOnly], Reach::SpeedAndClock),
        ];
        let reach = reaches.iter().find(|(modifiers, _)| all_have(modifiers));
        let options = differences.iter().filter_map(|difference| {
            Some((difference.key.name.to_owned(), difference.right.as_ref()?.to_string()))
        });
        let keys = Vec::from_iter(keys(&overrides));
        let number = |settings: &Settings| match keys[..] {
            [key] if base.why_idle(key).is_none() => match settings.value(key) {
                Value::Int(number) => Some(number),
                _ => None,
            },
            _ => None,
        };
        let is_named = |group: &Group| keys.iter().any(|&key| Some(key) == group.switch());
        let lost = TABLE.iter().filter(|group| base.is_on(group) && !settings.is_on(group));
        let is_powerless = |group: &'static Group| {
            let all = [base, &settings];
            all.iter().all(|one| !one.is_on(group) || one.why_powerless(group).is_some())
        };
        let why_powerless = keys.iter().find_map(|key| {
            let group = key.group();
            let where_on = if settings.is_on(group) { &settings } else { base };
            Some(format!("{} cannot act: {}", group.name, where_on.why_powerless(group)?))
        });
        PlayerVariant {
            name: label(self, &overrides),
            change,
            hash: settings.hash(),
            options: differences
                .iter()
                .all(|one| is_changeable(one.key))
                .then(|| options.collect()),
            reach: reach.map_or(Reach::Search, |&(_, reach)| reach),
            family: keys.first().map_or("", |key| key.group().family).to_owned(),
            numbers: number(base).zip(number(&settings)).map(Into::into),
            dependents: lost.filter(|group| !is_named(group)).map(|group| group.name).collect(),
            is_powerless: keys.iter().all(|key| is_powerless(key.group())),
            why_powerless,
            overrides,
            player: BasePlayer::variant(self, settings),
        }
    }
}

fn key(name: &str) -> Result<&'static Key, String> {
    // Setting a key that does not exist fails with the nearest spelling.
    let complaint = || Settings::default().set(name, "0").err().map(String::from);
    Key::find(name).ok_or_else(|| complaint().unwrap_or_default())
}

fn keys(overrides: &[(String, String)]) -> impl Iterator<Item = &'static Key> {
    overrides.iter().filter_map(|(name, _)| Key::find(name))
}

fn is_changeable(key: &Key) -> bool {
    changeable_keys().any(|other| other == key)
}

fn settings_of(variant: &PlayerVariant) -> &Settings {
    variant.player.settings().expect("a personality's variant is a personality")
}

/// One key may leave another idle, as a heuristic that is off does its margin. That is no
/// mistake in a grid, so the idle overrides are left out.
fn at_point(base: &Settings, overrides: &[(String, String)]) -> Result<Settings, String> {
    let without = |left_out: usize| {
        let parts = overrides.iter().cloned().enumerate();
        let (kept, dropped): (Vec<_>, Vec<_>) = parts.partition(|(at, _)| left_out >> at & 1 == 0);
        let [kept, dropped] =
            [kept, dropped].map(|parts| Vec::from_iter(parts.into_iter().map(|(_, part)| part)));
        let settings = base.with_overrides(&kept).map_err(|error| error.to_string())?;
        let all_idle = keys(&dropped).all(|key| settings.why_idle(key).is_some());
        if all_idle { Ok(settings) } else { Err(String::new()) }
    };
    let fewer = || (1..1 << overrides.len()).find_map(|left_out| without(left_out).ok());
    without(0).or_else(|error| fewer().ok_or(error))
}
