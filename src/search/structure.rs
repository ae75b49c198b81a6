//! The structural switches: choices of type, so that a structure that is not used does not exist.

use super::{AnyHistory, Board, MoveLists, QuietHistory};
use crate::chess::{Rules, Variant};
use crate::eval::Evaluator;
use crate::personality::{Live, Personality, RulesKind};
use std::marker::PhantomData;

pub trait Structure: 'static {
    type Rules: Rules;
    type Board: Board;
    type MoveLists: MoveLists;
    type History: QuietHistory;
    type Evaluator: Evaluator;
}

/// A structure spelt out in place, for the live twin.
pub struct StructureOf<R, B, M, E>(PhantomData<(R, B, M, E)>);

impl<R: Rules, B: Board, M: MoveLists, E: Evaluator> Structure for StructureOf<R, B, M, E> {
    type Rules = R;
    type Board = B;
    type MoveLists = M;
    type History = AnyHistory;
    type Evaluator = E;
}

impl<S: Structure, C: 'static> Structure for Live<S, C> {
    type Rules = S::Rules;
    type Board = S::Board;
    type MoveLists = S::MoveLists;
    type History = AnyHistory;
    type Evaluator = S::Evaluator;
}

/// Everything that the search is compiled for.
pub trait Config: Personality + Structure {}

impl<P: Personality + Structure> Config for P {}

/// The game that a value of `search.rules` names.
pub fn variant_of(rules: RulesKind) -> Variant {
    match rules {
        RulesKind::Chess => Variant::Chess,
        RulesKind::LosAlamos => Variant::LosAlamos,
    }
}
