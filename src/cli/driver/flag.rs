//! A flag, declared once: its help, its default, how its value is read, and what it goes with.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use crate::lab::store::FileKind;

/// What a flag means to a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It says what to measure, or how much.
    Plan,
    /// It is the driver's, and is recorded with the run: a plan never sees it.
    Local,
    /// It says where or how results are shown, and is no part of the run.
    Display,
    /// It names a file to write, which is checked before the work begins.
    File(FileKind),
}

/// All of a flag but its type.
#[derive(Clone, Copy)]
pub struct Declaration {
    /// Without the dashes.
    pub name: &'static str,
    /// What help calls the value; `None` for a flag that takes none.
    pub placeholder: Option<&'static str>,
    pub help: &'static str,
    /// Help shows this text, and it is read like a user's, so the two cannot disagree.
    pub default: Option<&'static str>,
    pub role: Role,
    pub is_repeatable: bool,
    /// It does nothing without one of these.
    pub needs: &'static [&'static str],
    pub excludes: &'static [&'static str],
}

pub struct Flag<T> {
    pub declaration: Declaration,
    pub(super) read: fn(&str) -> Result<T, String>,
}

/// A flag, or a group of them.
pub trait Flags: Sync {
    fn declarations(&self) -> Vec<Declaration>;
}

impl<T> Flags for Flag<T> {
    fn declarations(&self) -> Vec<Declaration> {
        vec![self.declaration]
    }
}

pub type Group = &'static [&'static dyn Flags];

impl Flags for Group {
    fn declarations(&self) -> Vec<Declaration> {
        self.iter().flat_map(|flags| flags.declarations()).collect()
    }
}

impl<T> Flag<T> {
    /// A flag with a value, given at most once.
    pub const fn new(
        name: &'static str,
        placeholder: &'static str,
        help: &'static str,
        read: fn(&str) -> Result<T, String>,
    ) -> Self {
        let declaration = Declaration {
            name,
            placeholder: Some(placeholder),
            help,
            default: None,
            role: Role::Plan,
            is_repeatable: false,
            needs: &[],
            excludes: &[],
        };
        Self { declaration, read }
    }

    pub const fn help(mut self, help: &'static str) -> Self {
        self.declaration.help = help;
        self
    }

    pub const fn placeholder(mut self, placeholder: &'static str) -> Self {
        self.declaration.placeholder = Some(placeholder);
        self
    }

    pub const fn default(mut self, text: &'static str) -> Self {
        self.declaration.default = Some(text);
        self
    }

    pub const fn role(mut self, role: Role) -> Self {
        self.declaration.role = role;
        self
    }

    pub const fn repeatable(mut self) -> Self {
        self.declaration.is_repeatable = true;
        self
    }

    pub const fn needs(mut self, one_of: &'static [&'static str]) -> Self {
        self.declaration.needs = one_of;
        self
    }

    pub const fn excludes(mut self, others: &'static [&'static str]) -> Self {
        self.declaration.excludes = others;
        self
    }
}

impl Flag<()> {
    /// A flag that is present or absent.
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        let mut flag = Self::new(name, "", help, |_| Ok(()));
        flag.declaration.placeholder = None;
        flag
    }
}

impl Flag<String> {
    pub const fn text(name: &'static str, placeholder: &'static str, help: &'static str) -> Self {
        Self::new(name, placeholder, help, |text| Ok(text.to_owned()))
    }
}

impl Flag<PathBuf> {
    pub const fn path(name: &'static str, placeholder: &'static str, help: &'static str) -> Self {
        Self::new(name, placeholder, help, |text| Ok(text.into()))
    }
}

/// A number within `range`; underscores may group its digits.
pub fn number<T>(text: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    let value = text.trim().replace('_', "").parse().ok();
    value.filter(|value| range.contains(value)).ok_or_else(|| {
        let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
        format!("expected a {kind} from {} to {}", range.start(), range.end())
    })
}

/// The value that goes with the name given, among `choices`.
pub fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
    let chosen = choices.iter().find(|&&(name, _)| name == text);
    chosen.map(|&(_, value)| value).ok_or_else(|| format!("expected one of {}", names.join(", ")))
}
