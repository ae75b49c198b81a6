//! The keys that SPSA tunes: named one by one, or listed as OpenBench and fishtest list them.

use super::schedule::Parameter;
use darkswitch::chess::notation::text::{self, excerpt};
use darkswitch::personality::{Group, Key, Kind, Modifier, Settings, Value, one_line};
use darkswitch::uci::{R_END, changeable_keys};
use std::path::Path;

const MAX_BYTES: u64 = 1 << 20;
const NUMBERS: [&str; 5] = ["start", "min", "max", "c_end", "r_end"];

/// Finds the parameters of one personality, for games with a clock or without.
pub struct TunableKeys<'a> {
    pub settings: &'a Settings,
    pub has_clock: bool,
}

impl TunableKeys<'_> {
    /// Each name is a key, or a table that stands for those of its keys that have a step.
    pub fn named(&self, names: &[&str]) -> Result<Vec<Parameter>, String> {
        let mut parameters = Vec::new();
        for name in names {
            match Group::find(name) {
                Some(group) => parameters.extend(self.stepped(group.keys.iter(), name)?),
                None => parameters.push(self.parameter(self.key(name)?)?),
            }
        }
        distinct(parameters)
    }

    /// Every key that has a step and an effect.
    pub fn all(&self) -> Result<Vec<Parameter>, String> {
        self.stepped(Key::all(), self.settings.name())
    }

    pub fn listed_in(&self, path: &Path) -> Result<Vec<Parameter>, String> {
        self.listed(&text::read(path, MAX_BYTES)?)
            .map_err(|why| format!("{}: {why}", one_line(&path.to_string_lossy())))
    }

    pub(super) fn listed(&self, text: &str) -> Result<Vec<Parameter>, String> {
        let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
        let read = |(number, line)| self.line(line).map_err(|why| format!("line {number}: {why}"));
        let listed = (1..)
            .zip(lines)
            .filter(|(_, line)| !line.trim_matches([',', ';']).is_empty())
            .map(read);
        distinct(listed.collect::<Result<_, _>>()?)
    }

    fn line(&self, line: &str) -> Result<Parameter, String> {
        // Lists are pasted from source code and spreadsheets, with their quotes and last commas.
        let is_padding = |c: char| c.is_whitespace() || "\"',;".contains(c);
        let fields = line.trim_matches(is_padding).split([',', ';']);
        let fields: Vec<_> = fields.map(|field| field.trim_matches(is_padding)).collect();
        let (name, numbers) = match fields[..] {
            [name, kind, ref numbers @ ..] if kind.eq_ignore_ascii_case("int") => (name, numbers),
            [_, "float", ..] => return Err("the type must be `int`, not `float`".into()),
            [name, ref numbers @ ..] => (name, numbers),
            [] => unreachable!("a split has a first field"),
        };
        let &[start, min, max, c_end, r_end] = numbers else {
            let fault = match NUMBERS.get(numbers.len()) {
                Some(missing) => format!("{missing} is missing"),
                None => format!("`{}` is left over", excerpt(&numbers[NUMBERS.len()..].join(", "))),
            };
            return Err(format!("expected `name, int, {}`, but {fault}", NUMBERS.join(", ")));
        };
        let widest = self.parameter(self.key(name)?)?;
        let min = whole("min", min, widest.min, widest.max - 1)?;
        let max = whole("max", max, min + 1, widest.max)?;
        Ok(Parameter {
            name: widest.name,
            start: whole("start", start, min, max)?,
            min,
            max,
            c_end: gain("c_end", c_end)?,
            r_end: gain("r_end", r_end)?,
        })
    }

    fn key(&self, name: &str) -> Result<&'static Key, String> {
        // Setting a key that does not exist fails with the nearest spelling.
        let complaint = || Settings::default().set(name, "0").err().map(String::from);
        Key::find(name).ok_or_else(|| complaint().unwrap_or_default())
    }

    fn stepped(
        &self,
        keys: impl Iterator<Item = &'static Key>,
        owner: &str,
    ) -> Result<Vec<Parameter>, String> {
        let mut keys: Vec<_> = keys.filter(|key| self.parameter(key).is_ok()).collect();
        // Counts such as `tt.probes` have only `ablate`'s step, and serve only for lack of margins.
        let has_margins = keys.iter().any(|key| key.tuning_step().is_some());
        keys.retain(|key| if has_margins { key.tuning_step() } else { key.step() }.is_some());
        let usable: Vec<_> = keys.into_iter().filter_map(|key| self.parameter(key).ok()).collect();
        if usable.is_empty() {
            return Err(format!(
                "{owner} has no number with a step and an effect; name a `table.key`"
            ));
        }
        Ok(usable)
    }

    fn parameter(&self, key: &'static Key) -> Result<Parameter, String> {
        let refuse = |why: &str| Err(format!("cannot tune {}: {why}", key.name));
        let (Kind::Int { min, max }, Value::Int(start)) = (key.kind, self.settings.value(key))
        else {
            return refuse("it is not a number; compare its values with `darkswitch ablate`");
        };
        if !changeable_keys().any(|changeable| changeable == key) {
            return refuse("the live twin cannot change it");
        }
        if let Some(why) = self.settings.why_idle(key) {
            return refuse(&why);
        }
        if key.has(Modifier::ClockOnly) && !self.has_clock {
            return refuse("it has no effect without a clock; give --tc");
        }
        let step = key.tuning_step().or(key.step()).unwrap_or((start.abs() / 5).max(1));
        Ok(Parameter {
            name: key.name,
            start,
            min,
            max,
            c_end: f64::from(step) / 2.0,
            r_end: R_END,
        })
    }
}

fn whole(field: &str, text: &str, min: i32, max: i32) -> Result<i32, String> {
    // OpenBench prints whole numbers with a decimal point.
    let number = text.parse().ok().filter(|number: &f64| number.fract() == 0.0);
    number.map(|number| number as i32).filter(|number| (min..=max).contains(number)).ok_or_else(
        || format!("{field} must be an integer from {min} to {max}, not `{}`", excerpt(text)),
    )
}

fn gain(field: &str, text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|&number| number > 0.0 && number <= 1e6);
    number.ok_or_else(|| {
        format!("{field} must be above 0 and at most 1000000, not `{}`", excerpt(text))
    })
}

fn distinct(parameters: Vec<Parameter>) -> Result<Vec<Parameter>, String> {
    for (at, parameter) in parameters.iter().enumerate() {
        if parameters[..at].iter().any(|earlier| earlier.name == parameter.name) {
            return Err(format!("{} is given twice", parameter.name));
        }
    }
    if parameters.is_empty() { Err("there is no key to tune".to_owned()) } else { Ok(parameters) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_keys<T>(has_clock: bool, choose: impl Fn(TunableKeys) -> T) -> T {
        let settings = Settings::from_text("[razoring]\nmargin = 300\n[soft_time]\n[tt]").unwrap();
        choose(TunableKeys { settings: &settings, has_clock })
    }

    #[test]
    fn both_list_formats_read_alike() {
        let expected = Parameter {
            name: "razoring.margin",
            start: 75,
            min: 30,
            max: 150,
            c_end: 6.0,
            r_end: 0.002,
        };
        for text in [
            "# mine\r\n\r\n razoring.margin, int, 75.0, 30, 150, 6, 0.002 # too\r\n",
            "razoring.margin,75,30,150,6,2e-3",
            "razoring.margin, int, 75.0, 30.0, 150.0, 6.0, 0.002,\n,,,,,,\n",
            "\"razoring.margin, INT, 75, 30, 150, 6, 0.002\",",
            "\"razoring.margin\";int;75;30;150;6;0.002;;",
        ] {
            assert_eq!(with_keys(false, |keys| keys.listed(text)), Ok(vec![expected.clone()]));
        }
    }

    #[test]
    fn a_bad_list_is_refused_with_its_cause() {
        for (text, cause) in [
            ("", "no key"),
            ("\nrazoring.margin, 75", "line 2: expected"),
            ("razoring.margin, int, 75.0, 30.0, 150.0, 6.0", "r_end is missing"),
            ("razoring.margin, int, 75.0, 30.0, 150.0, 6.0, 0.002, oops", "`oops` is left over"),
            ("razoring.margin, float, 75, 30, 150, 6, 1", "not `float`"),
            ("razoring.margin,75,30,99999,6,1", "max must be an integer from 31"),
            ("razoring.margin,75,150,30,6,1", "max must be"),
            ("razoring.margin,7,30,150,6,1", "start must be an integer from 30 to 150"),
            ("razoring.margin,75.5,30,150,6,1", "start must be"),
            ("razoring.margin,75,30,150,nan,1", "c_end must be"),
            ("razoring.margin,75,30,150,6,0", "r_end must be"),
        ] {
            let error = with_keys(false, |keys| keys.listed(text)).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn only_numbers_with_an_effect_are_tuned() {
        for (names, cause) in [
            (&["razoring.margn"][..], "did you mean `margin`"),
            (&["razoring.enabled"], "not a number"),
            (&["null_move.reduction"], "null_move is off"),
            (&["random_choice.seed"], "cannot change"),
            (&["null_move"], "no number"),
            (&["soft_time.moves"], "give --tc"),
            (&["razoring", "razoring.margin"], "twice"),
        ] {
            let error = with_keys(false, |keys| keys.named(names)).unwrap_err();
            assert!(error.contains(cause), "{names:?}: {error}");
        }
        let all = with_keys(false, |keys| keys.all()).unwrap();
        assert!(all.iter().any(|found| (found.name, found.start) == ("razoring.margin", 300)));
        assert!(all.iter().all(|found| found.name != "tt.probes"));
        assert_eq!(with_keys(false, |keys| keys.named(&["tt"])).unwrap()[0].name, "tt.probes");
        assert!(with_keys(true, |keys| keys.named(&["soft_time.moves"])).is_ok());
    }
}
