//! A middlegame and an endgame value in one integer, so that one addition sums both.

use crate::eval::style::scaled;
use std::ops;

/// The halves have 32 bits each, which no weights file or style can overflow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedScore(i64);

impl PackedScore {
    pub const ZERO: Self = Self(0);

    #[inline(always)]
    pub const fn new(middlegame: i32, endgame: i32) -> Self {
        Self(((endgame as i64) << 32) + middlegame as i64)
    }

    #[inline(always)]
    pub const fn middlegame(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub const fn endgame(self) -> i32 {
        // A negative lower half has borrowed one from the upper.
        ((self.0 + (1 << 31)) >> 32) as i32
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(i32) -> i32) -> Self {
        Self::new(change(self.middlegame()), change(self.endgame()))
    }

    /// The same value, computed here and now. Left alone, the compiler regroups a long sum so that
    /// all its terms wait on the stack until the end.
    #[inline(always)]
    pub fn settled(#[allow(unused_mut)] mut self) -> Self {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        // SAFETY: the template is only a comment, so no instruction is run.
        unsafe {
            std::arch::asm!("/* {} */", inout(reg) self.0, options(nomem, nostack, preserves_flags));
        }
        self
    }

    #[inline(always)]
    pub fn percent(self, percent: i32) -> Self {
        if percent == 100 { self } else { self.map(|half| scaled(half, percent)) }
    }
}

impl ops::Add for PackedScore {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl ops::Sub for PackedScore {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl ops::Mul<i32> for PackedScore {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: i32) -> Self {
        Self(self.0 * i64::from(count))
    }
}

impl ops::AddAssign for PackedScore {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = (*self + other).settled();
    }
}
