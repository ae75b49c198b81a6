//! The options that an engine advertises, and what may be said to each.

use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq)]
pub enum OptionKind {
    Check,
    Spin(RangeInclusive<i64>),
    Combo(Vec<String>),
    Button,
    Text,
}

#[derive(Clone, Debug, PartialEq)]
pub struct UciOption {
    pub name: String,
    pub kind: OptionKind,
    pub default: String,
    /// As last set, or else the default.
    pub value: String,
}

impl UciOption {
    /// Reads what follows the word `option`.
    fn parse(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let split = words.iter().position(|&word| word == "type")?;
        let name = words[..split].strip_prefix(&["name"])?;
        let rest = &words[split + 1..];
        let is_key = |word: &&str| ["default", "min", "max", "var"].contains(word);
        let fields = |key: &'static str| {
            let fields = rest.chunk_by(|_, next| !is_key(next));
            fields.filter(move |field| field[0] == key).map(|field| field[1..].join(" "))
        };
        let number = |key| fields(key).next()?.parse().ok();
        let kind = match *rest.first()? {
            "check" => OptionKind::Check,
            "spin" => OptionKind::Spin(
                number("min").unwrap_or(i64::MIN)..=number("max").unwrap_or(i64::MAX),
            ),
            "combo" => OptionKind::Combo(fields("var").collect()),
            "button" => OptionKind::Button,
            _ => OptionKind::Text,
        };
        let default = fields("default").next().unwrap_or_default();
        let mut option = Self { name: name.join(" "), kind, value: default.clone(), default };
        // Some engines write a default as `True`, or in another case than its `var`.
        if let Ok(spelt) = option.accept(&option.default) {
            option.value.clone_from(&spelt);
            option.default = spelt;
        }
        Some(option)
    }

    /// The value as the engine spells it, or a complaint that follows the engine's name.
    pub fn spell(&self, value: &str) -> Result<String, String> {
        self.accept(value)
            .map_err(|wanted| format!("takes {wanted} for {}, not {value:?}", self.name))
    }

    fn accept(&self, value: &str) -> Result<String, String> {
        match &self.kind {
            _ if value.contains(char::is_control) => Err("one line of text".into()),
            OptionKind::Check => Some(value.to_ascii_lowercase())
                .filter(|value| value == "true" || value == "false")
                .ok_or_else(|| "true or false".into()),
            OptionKind::Spin(range) => match value.parse() {
                Ok(number) if range.contains(&number) => Ok(number.to_string()),
                _ => Err(format!("an integer from {} to {}", range.start(), range.end())),
            },
            OptionKind::Combo(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                choice.cloned().ok_or_else(|| format!("one of {}", choices.join(", ")))
            }
            OptionKind::Button if !value.is_empty() => Err("no value".into()),
            OptionKind::Button | OptionKind::Text => Ok(value.into()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Advertised(Vec<UciOption>);

impl Advertised {
    pub fn add(&mut self, declaration: &str) {
        self.0.extend(UciOption::parse(declaration));
    }

    pub fn iter(&self) -> impl Iterator<Item = &UciOption> {
        self.0.iter()
    }

    fn find(&self, name: &str) -> Result<usize, String> {
        self.0.iter().position(|option| option.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|option| option.name.as_str()).collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            format!("has no option {name:?}; it has {names}")
        })
    }

    /// The option of this name, in either case, or a complaint that follows the engine's name.
    pub fn get(&self, name: &str) -> Result<&UciOption, String> {
        Ok(&self.0[self.find(name)?])
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        let option = self.iter().find(|option| option.name.eq_ignore_ascii_case(name));
        Some(&option?.value)
    }

    /// Notes a new value and returns the command that sets it, or a complaint.
    pub fn set(&mut self, name: &str, value: &str) -> Result<String, String> {
        let index = self.find(name)?;
        let option = &mut self.0[index];
        option.value = option.spell(value)?;
        Ok(match option.kind {
            OptionKind::Button => format!("setoption name {}\n", option.name),
            _ => format!("setoption name {} value {}\n", option.name, option.value),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advertised() -> Advertised {
        let mut options = Advertised::default();
        options.add("name Move  Overhead type spin default 10 min 0 max 5000");
        options.add("name Style type combo default Very Solid var Very Solid var Risky");
        options.add("name Ponder type check default false");
        options.add("name Clear Hash type button");
        options.add("name Book type string default <empty>");
        options.add("nonsense type");
        options
    }

    #[test]
    fn values_are_sent_as_the_engine_spells_them() {
        let mut options = advertised();
        assert_eq!(options.value("style"), Some("Very Solid"));
        for (name, value, command) in [
            ("move overhead", "+30", "setoption name Move Overhead value 30\n"),
            ("Style", "risky", "setoption name Style value Risky\n"),
            ("Ponder", "True", "setoption name Ponder value true\n"),
            ("Clear Hash", "", "setoption name Clear Hash\n"),
            ("Book", "my book.bin", "setoption name Book value my book.bin\n"),
        ] {
            assert_eq!(options.set(name, value).as_deref(), Ok(command));
        }
        assert_eq!(options.value("Style"), Some("Risky"));
    }

    #[test]
    fn a_refusal_says_what_would_do() {
        for (name, value, complaint) in [
            ("Hash", "16", "it has Move Overhead, Style"),
            ("Move Overhead", "5001", "from 0 to 5000"),
            ("Style", "Wild", "one of Very Solid, Risky"),
            ("Ponder", "1", "true or false"),
            ("Book", "a\nquit", "one line"),
        ] {
            assert!(advertised().set(name, value).unwrap_err().contains(complaint), "{name}");
        }
    }
}
