//! The state of each family of heuristics: when it is made, and when it is cleared.

use crate::chess::Position;
use crate::personality::Personality;

/// Each thread's state is made anew for each game, so nothing can leak from the last one.
pub trait State {
    fn new(p: &impl Personality) -> Self;

    /// Forgets whatever should not outlast a search.
    fn clear(&mut self, _p: &impl Personality, _root: &Position) {}
}

/// Declares `States`, with one field for each family.
macro_rules! states {
    ($($family:ident: $state:ty,)*) => {
        pub struct States<P: super::Config> { $($family: $state,)* }

        impl<P: super::Config> States<P> {
            pub fn new(p: &P) -> Self {
                Self { $($family: super::state::State::new(p),)* }
            }

            pub fn clear(&mut self, p: &P, root: &crate::chess::Position) {
                $(super::state::State::clear(&mut self.$family, p, root);)*
            }
        }
    };
}

pub(super) use states;
