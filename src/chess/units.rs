//! Scores, depths and plies: three kinds of number that must not be mixed up.

use std::{cmp::Ordering, fmt, ops};

/// The longest line that is searched.
pub const MAX_PLY: usize = 128;

/// Centipawns from the side to move, or a mate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub i32);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const MATE: Self = Self(32_000);
    pub const INFINITE: Self = Self(32_001);
    /// The highest score that is not a proven win.
    pub const MAX_EVAL: Self = Self(Self::MATE.0 - 1000);
    /// A position that the tablebases call won. Like a mate, it counts a point less for each ply
    /// from the root, and all that is above it is a mate.
    pub const TABLEBASE_WIN: Self = Self(Self::MATE.0 - 500);

    #[inline(always)]
    pub const fn mate_in(ply: Ply) -> Self {
        Self(Self::MATE.0 - ply.0 as i32)
    }

    #[inline(always)]
    pub const fn mated_in(ply: Ply) -> Self {
        Self(ply.0 as i32 - Self::MATE.0)
    }

    #[inline(always)]
    pub const fn is_win(self) -> bool {
        self.0 > Self::MAX_EVAL.0
    }

    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 < -Self::MAX_EVAL.0
    }

    /// Whether it is a proven win or loss, by mate or by the tablebases.
    #[inline(always)]
    pub const fn is_decisive(self) -> bool {
        self.0.abs() > Self::MAX_EVAL.0
    }

    #[inline(always)]
    pub const fn is_mate(self) -> bool {
        self.0.abs() > Self::TABLEBASE_WIN.0
    }

    /// The nearest score that is not decisive.
    #[inline(always)]
    pub fn clamp_to_eval(self) -> Self {
        self.clamp(-Self::MAX_EVAL, Self::MAX_EVAL)
    }

    /// The length of the mating line, for a mate by either side.
    pub fn mate_plies(self) -> Option<i32> {
        self.is_mate().then(|| Self::MATE.0 - self.0.abs())
    }

    /// Moves to mate as UCI counts them: negative when being mated.
    pub fn mate_moves(self) -> Option<i32> {
        self.mate_plies().map(|plies| self.0.signum() * ((plies + 1) / 2))
    }
}

impl ops::Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// The UCI form: `cp 31` or `mate -2`. A tablebase win is 200 pawns, less the plies to it.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate_moves() {
            Some(moves) => write!(f, "mate {moves}"),
            None if self.is_decisive() => {
                write!(f, "cp {}", self.0 - self.0.signum() * (Self::TABLEBASE_WIN.0 - 20_000))
            }
            None => write!(f, "cp {}", self.0),
        }
    }
}

/// Plies left to the horizon, which is depth 0. Quiescence has negative depths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Depth(pub i32);

impl Depth {
    pub const HORIZON: Self = Self(0);
    pub const MAX: Self = Self(MAX_PLY as i32 - 1);

    /// Whether the depth lies in an inclusive band.
    #[inline(always)]
    pub const fn within(self, min: i32, max: i32) -> bool {
        // No depth is above `MAX`; saying so lets an open-ended band cost one comparison.
        self.0 >= min && (max >= Self::MAX.0 || self.0 <= max)
    }
}

impl PartialEq<i32> for Depth {
    #[inline(always)]
    fn eq(&self, plies: &i32) -> bool {
        self.0 == *plies
    }
}

impl PartialOrd<i32> for Depth {
    #[inline(always)]
    fn partial_cmp(&self, plies: &i32) -> Option<Ordering> {
        self.0.partial_cmp(plies)
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

macro_rules! shift_by_integer {
    ($unit:ident) => {
        impl ops::Add<i32> for $unit {
            type Output = Self;

            #[inline(always)]
            fn add(self, amount: i32) -> Self {
                Self(self.0 + amount)
            }
        }

        impl ops::Sub<i32> for $unit {
            type Output = Self;

            #[inline(always)]
            fn sub(self, amount: i32) -> Self {
                Self(self.0 - amount)
            }
        }
    };
}

shift_by_integer!(Score);
shift_by_integer!(Depth);

/// Distance from the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ply(pub u8);

impl Ply {
    pub const ROOT: Self = Self(0);
    pub const MAX: Self = Self(MAX_PLY as u8 - 1);

    #[inline(always)]
    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub const fn get(self) -> i32 {
        self.0 as i32
    }
}

impl fmt::Display for Ply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
