//! The live twin: a personality whose values are read at run time.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Settings, Values};

/// Searches exactly the nodes of the fixed build of the same settings. `S` stands for the
/// structural keys, which are types even here; the caller makes sure that it agrees with them.
pub struct Live<S = ()> {
    values: Values,
    settings: Arc<Settings>,
    shape: PhantomData<fn() -> S>,
}

impl<S> Live<S> {
    pub fn new(settings: Settings) -> Self {
        Self { values: settings.values(), settings: Arc::new(settings), shape: PhantomData }
    }

    /// Heuristics whose needs `values` leaves unmet are turned off.
    pub fn from_values(values: Values) -> Self {
        Self::new(Settings::from_values(&values))
    }

    #[inline(always)]
    pub fn values(&self) -> &Values {
        &self.values
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }
}

impl<S> Clone for Live<S> {
    fn clone(&self) -> Self {
        Self { values: self.values, settings: Arc::clone(&self.settings), shape: PhantomData }
    }
}
