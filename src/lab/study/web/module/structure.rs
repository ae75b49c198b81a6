//! The structural keys as choices at run time. A search for each structure would fill many megabytes,
//! so the module has only one for each game.

use super::Result;
use darkswitch::chess::{LosAlamos, Move, Position, Rules, Score, Standard};
use darkswitch::eval::pioneers::{Bernstein, Maniac, Shannon, Turochamp};
use darkswitch::eval::{Breakdown, Classical, Evaluator, LazyEval, Material, Nothing, WithNetwork};
use darkswitch::personality::network::Shape;
use darkswitch::personality::{EvalKind, Live, Personality, RulesKind, Settings};
use darkswitch::search::{AnyHistory, StackedBoard, StackedLists, Structure};
use darkswitch::uci::{Backend, backend};
use std::marker::PhantomData;

/// The layouts of the board and the lists change no tree.
struct Page<R, E>(PhantomData<(R, E)>);

impl<R: Rules, E: Evaluator> Structure for Page<R, E> {
    type Rules = R;
    type Board = StackedBoard;
    type MoveLists = StackedLists;
    type History = AnyHistory;
    type Evaluator = E;
}

/// An engine that searches the nodes of the fixed build. `E` evaluates chess.
pub fn engine<E: Evaluator + HasShapes>(settings: Settings) -> Result<Box<dyn Backend>> {
    let values = settings.values();
    if values.network.enabled && !E::has(Shape::of(&settings)) {
        return Err("this page has no network of that shape; `darkswitch web` adds one".into());
    }
    Ok(match values.search.rules {
        RulesKind::Chess => backend(Live::<Page<Standard, E>>::new(settings)),
        RulesKind::LosAlamos => backend(Live::<Page<LosAlamos, AnyFormula>>::new(settings)),
    })
}

/// The methods of an enum of evaluators, each of which calls that of the variant.
macro_rules! delegate {
    ($($variant:ident),+) => {
        fn clear(&mut self) {
            match self { $(Self::$variant(it) => it.clear()),+ }
        }

        fn set_root(&mut self, p: &impl Personality, root: &Position) {
            match self { $(Self::$variant(it) => it.set_root(p, root)),+ }
        }

        #[inline]
        fn make(&mut self, p: &impl Personality, before: &Position, mv: Move) {
            match self { $(Self::$variant(it) => it.make(p, before, mv)),+ }
        }

        #[inline]
        fn unmake(&mut self) {
            match self { $(Self::$variant(it) => it.unmake()),+ }
        }

        #[inline(never)]
        fn evaluate<R: Rules>(
            &mut self,
            p: &impl Personality,
            position: &Position,
            alpha: Score,
            beta: Score,
        ) -> LazyEval {
            match self { $(Self::$variant(it) => it.evaluate::<R>(p, position, alpha, beta)),+ }
        }

        fn breakdown<R: Rules>(&self, p: &impl Personality, position: &Position) -> Breakdown {
            match self { $(Self::$variant(it) => it.breakdown::<R>(p, position)),+ }
        }
    };
}

/// Whichever evaluator `eval.kind` names, without the network.
pub enum AnyFormula {
    Classical(Box<Classical>),
    Material(Material),
    Shannon(Shannon),
    Turochamp(Turochamp),
    Maniac(Maniac),
    Bernstein(Bernstein),
    Nothing(Nothing),
}

impl Evaluator for AnyFormula {
    fn new(p: &impl Personality) -> Self {
        match p.eval().kind {
            EvalKind::Classical => Self::Classical(Box::new(Evaluator::new(p))),
            EvalKind::Material => Self::Material(Evaluator::new(p)),
            EvalKind::Shannon => Self::Shannon(Evaluator::new(p)),
            EvalKind::Turochamp => Self::Turochamp(Evaluator::new(p)),
            EvalKind::Maniac => Self::Maniac(Evaluator::new(p)),
            EvalKind::Bernstein => Self::Bernstein(Evaluator::new(p)),
            EvalKind::Network => Self::Nothing(Nothing),
        }
    }

    delegate!(Classical, Material, Shannon, Turochamp, Maniac, Bernstein, Nothing);
}

/// A network of this shape, if the personality has one, or else `Rest`.
pub enum OrNetwork<
    Rest,
    const HIDDEN: usize,
    const MIRRORED: bool,
    const OUTPUTS: usize,
    const KINGS: usize,
> {
    Network(Box<WithNetwork<AnyFormula, HIDDEN, MIRRORED, OUTPUTS, KINGS>>),
    Rest(Rest),
}

impl<Rest, const HIDDEN: usize, const MIRRORED: bool, const OUTPUTS: usize, const KINGS: usize>
    OrNetwork<Rest, HIDDEN, MIRRORED, OUTPUTS, KINGS>
{
    fn fits(Shape { hidden, mirrored, king_buckets, output_buckets }: Shape) -> bool {
        (hidden, mirrored, output_buckets, king_buckets.count())
            == (HIDDEN, MIRRORED, OUTPUTS, KINGS)
    }
}

impl<
    Rest: Evaluator,
    const HIDDEN: usize,
    const MIRRORED: bool,
    const OUTPUTS: usize,
    const KINGS: usize,
> Evaluator for OrNetwork<Rest, HIDDEN, MIRRORED, OUTPUTS, KINGS>
{
    fn new(p: &impl Personality) -> Self {
        if p.network().enabled && Self::fits(Shape::new(p.network(), p.king_buckets())) {
            Self::Network(Box::new(Evaluator::new(p)))
        } else {
            Self::Rest(Evaluator::new(p))
        }
    }

    delegate!(Network, Rest);
}

/// Tells which networks an evaluator can hold.
pub trait HasShapes {
    fn has(shape: Shape) -> bool;
}

impl HasShapes for AnyFormula {
    fn has(_: Shape) -> bool {
        false
    }
}

impl<
    Rest: HasShapes,
    const HIDDEN: usize,
    const MIRRORED: bool,
    const OUTPUTS: usize,
    const KINGS: usize,
> HasShapes for OrNetwork<Rest, HIDDEN, MIRRORED, OUTPUTS, KINGS>
{
    fn has(shape: Shape) -> bool {
        Self::fits(shape) || Rest::has(shape)
    }
}
