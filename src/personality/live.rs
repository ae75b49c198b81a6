//! The live twin: a personality whose values are read at run time.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Inputs, Key, Modifier, Settings, Values};

impl Settings {
    /// The keys that a twin cannot change and that decide its tree, with all others at their
    /// defaults. So one twin serves all personalities with the same rules and evaluator.
    pub fn structure(&self) -> Self {
        let keys = Key::all().filter(|key| key.is_compiled_in() && !key.has(Modifier::SpeedOnly));
        Self::default().taking_unchecked(self, &Vec::from_iter(keys)).named("twin")
    }
}

/// Searches exactly the nodes of the fixed build of the same settings. `S` stands for the
/// structural keys, which are types even here; the caller makes sure that it agrees with them.
pub struct Live<S = ()> {
    values: Values,
    inputs: Inputs,
    settings: Arc<Settings>,
    structure: PhantomData<fn() -> S>,
}

impl<S> Live<S> {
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

impl<S> Clone for Live<S> {
    fn clone(&self) -> Self {
        Self { settings: Arc::clone(&self.settings), ..*self }
    }
}
