//! The numbers that SPSA tunes: named one by one, or listed as OpenBench and fishtest list them.

use std::fmt;
use std::path::Path;

use darkswitch::chess::notation::text::{self, excerpt};
use darkswitch::personality::one_line;

use super::Subject;
use crate::lab::output::text::tidy;

const MAX_BYTES: u64 = 1 << 20;
const NUMBERS: [&str; 5] = ["start", "min", "max", "c_end", "r_end"];
const SEPARATORS: [char; 2] = [',', ';'];

/// One number that is tuned.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// `table.key`, or an option's name.
    pub name: String,
    pub is_whole: bool,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// The probe distance of the last iteration.
    pub c_end: f64,
    /// The learning rate of the last iteration.
    pub r_end: f64,
}

impl Parameter {
    /// The nearest value that the engine can be given.
    pub fn rounded(&self, value: f64) -> f64 {
        tidy(value.clamp(self.min, self.max), if self.is_whole { 0 } else { 6 })
    }

    pub fn option(&self, value: f64) -> (String, String) {
        (self.name.clone(), self.rounded(value).to_string())
    }
}

/// A line in OpenBench's format.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, is_whole, start, min, max, c_end, r_end } = self;
        let kind = if *is_whole { "int" } else { "float" };
        write!(f, "{name}, {kind}, {start}, {min}, {max}, {c_end}, {r_end}")
    }
}

/// Finds the parameters of one subject, for games with a clock or without.
pub struct Tunable<'a> {
    pub subject: &'a Subject,
    pub has_clock: bool,
}

impl Tunable<'_> {
    /// Each name is a key, an option, or a table that stands for those of its keys that have a step.
    pub fn named(&self, names: &[impl AsRef<str>]) -> Result<Vec<Parameter>, String> {
        let mut parameters = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            match self.subject.knobs.parameters(Some(name), self.has_clock) {
                Some(of_table) => parameters.extend(any(of_table, name)?),
                None => parameters.push(self.parameter(name)?),
            }
        }
        distinct(parameters)
    }

    /// Every number that has a step and an effect.
    pub fn all(&self) -> Result<Vec<Parameter>, String> {
        let all = self.subject.knobs.parameters(None, self.has_clock);
        any(all.unwrap_or_default(), self.subject.name())
    }

    pub fn listed_in(&self, path: &Path) -> Result<Vec<Parameter>, String> {
        self.listed(&text::read(path, MAX_BYTES)?)
            .map_err(|why| format!("{}: {why}", one_line(&path.to_string_lossy())))
    }

    pub fn listed(&self, text: &str) -> Result<Vec<Parameter>, String> {
        let lines = text.lines().map(|line| line.trim_matches(is_padding));
        let read = |(number, line)| self.line(line).map_err(|why| format!("line {number}: {why}"));
        let listed =
            (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        distinct(listed.map(read).collect::<Result<_, _>>()?)
    }

    fn parameter(&self, name: &str) -> Result<Parameter, String> {
        self.subject.knobs.parameter(name, self.has_clock)
    }

    /// An option's name may hold commas, so it is the longest that the subject knows.
    fn split_name<'a>(&self, line: &'a str) -> (&'a str, &'a str) {
        let ends = line.match_indices(SEPARATORS).take(16).map(|(at, _)| at);
        let splits =
            Vec::from_iter(ends.map(|at| (line[..at].trim_matches(is_padding), &line[at..])));
        let known = splits.iter().rfind(|(name, _)| self.subject.knobs.spelling(name).is_ok());
        known.or(splits.first()).copied().unwrap_or((line, ""))
    }

    fn line(&self, line: &str) -> Result<Parameter, String> {
        let (name, rest) = self.split_name(line);
        let rest = rest.split('#').next().unwrap_or_default().trim_matches(is_padding);
        let fields = rest.split_terminator(SEPARATORS).map(|field| field.trim_matches(is_padding));
        let fields = Vec::from_iter(fields);
        let (is_float, numbers) = match fields[..] {
            [kind, ref numbers @ ..] if kind.eq_ignore_ascii_case("int") => (Some(false), numbers),
            [kind, ref numbers @ ..] if kind.eq_ignore_ascii_case("float") => (Some(true), numbers),
            ref numbers => (None, numbers),
        };
        let &[start, min, max, c_end, r_end] = numbers else {
            let fault = match NUMBERS.get(numbers.len()) {
                Some(missing) => format!("{missing} is missing"),
                None => format!("`{}` is left over", excerpt(&numbers[NUMBERS.len()..].join(", "))),
            };
            return Err(format!("expected `name, int, {}`, but {fault}", NUMBERS.join(", ")));
        };
        let widest = self.parameter(name)?;
        if widest.is_whole && is_float == Some(true) {
            return Err("the type must be `int`, not `float`".into());
        }
        let is_whole = widest.is_whole || is_float == Some(false);
        let gap = if is_whole { 1.0 } else { 0.0 };
        let min = bounded("min", min, is_whole, widest.min, widest.max - gap)?;
        let max = bounded("max", max, is_whole, min + gap, widest.max)?;
        Ok(Parameter {
            name: widest.name,
            is_whole,
            start: bounded("start", start, is_whole, min, max)?,
            min,
            max,
            c_end: gain("c_end", c_end)?,
            r_end: gain("r_end", r_end)?,
        })
    }
}

/// Lists are pasted from source code and spreadsheets, with their quotes and last commas.
fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || "\"',;".contains(letter)
}

fn any(parameters: Vec<Parameter>, owner: &str) -> Result<Vec<Parameter>, String> {
    if parameters.is_empty() {
        return Err(format!(
            "{owner} has no number with a step and an effect; name one with --key"
        ));
    }
    Ok(parameters)
}

fn bounded(field: &str, text: &str, is_whole: bool, min: f64, max: f64) -> Result<f64, String> {
    // OpenBench prints whole numbers with a decimal point.
    let number = text.parse().ok().filter(|number: &f64| !is_whole || number.fract() == 0.0);
    number.filter(|number| (min..=max).contains(number)).map(|number| number + 0.0).ok_or_else(
        || {
            let kind = if is_whole { "an integer" } else { "a number" };
            format!("{field} must be {kind} from {min} to {max}, not `{}`", excerpt(text))
        },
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
    use super::super::tests::personality;
    use super::*;
    use darkswitch::personality::Settings;

    fn with_keys<T>(has_clock: bool, choose: impl Fn(Tunable) -> T) -> T {
        let settings = Settings::from_text("[razoring]\nmargin = 300\n[soft_time]\n[tt]").unwrap();
        choose(Tunable { subject: &personality(settings), has_clock })
    }

    #[test]
    fn both_list_formats_read_alike() {
        let expected = Parameter {
            name: "razoring.margin".into(),
            is_whole: true,
            start: 75.0,
            min: 30.0,
            max: 150.0,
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
        assert!(all.iter().any(|found| found.name == "razoring.margin" && found.start == 300.0));
        assert!(all.iter().all(|found| found.name != "tt.probes"));
        assert_eq!(with_keys(false, |keys| keys.named(&["tt"])).unwrap()[0].name, "tt.probes");
        assert!(with_keys(true, |keys| keys.named(&["soft_time.moves"])).is_ok());
    }
}
