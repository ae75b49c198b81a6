//! The live twin: a personality whose values are read at run time.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Inputs, Key, Modifier, Settings, TABLE, Values};

impl Settings {
    /// The keys that a twin cannot change and that decide its tree, with all others at their
    /// defaults. So one twin serves all personalities with the same rules and evaluator.
    pub fn structure(&self) -> Self {
        let keys = Key::all().filter(|key| key.is_compiled_in() && !key.has(Modifier::SpeedOnly));
        Self::default().taking_unchecked(self, &Vec::from_iter(keys)).named("twin")
    }

    /// The keys that a twin must read at run time if `varied` are set: those, and any that they can
    /// leave with no effect. All others keep their values for as long as their heuristic is on.
    pub fn live_keys(&self, varied: &[&'static Key]) -> Vec<&'static Key> {
        let mut live = varied.to_vec();
        loop {
            let is_live = |name: &str| live.iter().any(|key| key.name == name);
            let depends = |modifier: &Modifier| match *modifier {
                Modifier::When(condition) => is_live(condition.key),
                Modifier::Needs { table, unless } => {
                    is_live(&format!("{table}.enabled")) || unless.is_some_and(|it| is_live(it.key))
                }
                _ => false,
            };
            let is_condition = |key: &Key| {
                let all = TABLE
                    .iter()
                    .map(|group| group.modifiers)
                    .chain(Key::all().map(|it| it.modifiers));
                all.flatten().any(|modifier| match modifier {
                    Modifier::When(it) | Modifier::Needs { unless: Some(it), .. } => {
                        it.key == key.name
                    }
                    _ => false,
                })
            };
            let follows = |key: &&Key| {
                let group = key.group();
                let has_live_switch = group.switch().is_some_and(|switch| is_live(switch.name));
                let with_group = group.modifiers.iter().any(depends)
                    && (key.is_switch() || group.switch().is_none());
                !is_live(key.name)
                    && self.value(key) != key.default
                    && (with_group
                        || key.modifiers.iter().any(depends)
                        || has_live_switch && is_condition(key))
            };
            match Key::all().find(follows) {
                Some(key) => live.push(key),
                None => return live,
            }
        }
    }

    /// The inputs that are used whatever values the `live` keys have, and those that may be.
    pub fn bounds_of_inputs(&self, live: &[&'static Key]) -> [Inputs; 2] {
        let at_least = |name: &str| match live.iter().find(|key| key.name == name) {
            Some(key) => key.default.clone(),
            None => self.get(name).expect("every field is a key of the table"),
        };
        let of_group = |key: &Key| if key.is_switch() { key.group().modifiers } else { &[] };
        let modifiers = live.iter().flat_map(|key| key.modifiers.iter().chain(of_group(key)));
        let most = modifiers.fold(self.values().inputs(), |most, modifier| match modifier {
            Modifier::Uses(inputs) => inputs.iter().copied().fold(most, Inputs::with),
            _ => most,
        });
        [Values::read(&at_least).inputs(), most]
    }
}

/// Searches exactly the nodes of the fixed build of the same settings. `S` stands for the
/// structural keys, which are types even here; the caller makes sure that it agrees with them.
/// The same holds for `C`, the [`Constants`](super::Constants) of a narrow twin.
pub struct Live<S = (), C = ()> {
    values: Values,
    inputs: Inputs,
    settings: Arc<Settings>,
    structure: PhantomData<fn() -> (S, C)>,
}

impl<S, C> Live<S, C> {
    pub fn new(settings: Settings) -> Self {
        let values = settings.values();
        Self {
            values,
            inputs: values.inputs(),
            settings: Arc::new(settings),
            structure: PhantomData,
        }
    }

    /// Heuristics whose needs `values` leaves unmet are turned off.
    pub fn from_values(values: Values) -> Self {
        Self::new(Settings::from_values(&values))
    }

    #[inline(always)]
    pub fn values(&self) -> &Values {
        &self.values
    }

    #[inline(always)]
    pub fn inputs(&self) -> Inputs {
        self.inputs
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }
}

impl<S, C> Clone for Live<S, C> {
    fn clone(&self) -> Self {
        Self { settings: Arc::clone(&self.settings), ..*self }
    }
}
